//! A binary tree as LeetCode writes it: level by level, with `null` for a missing child.
//!
//! It is held as two lists, so that it is drawn and shrunk like any list: its values from left to right, and a rank for
//! each. The node of the least rank is the root, and so on for the nodes to either side of it. Any ranks make a tree.

use std::cmp::Reverse;

pub const NULL: &str = "null";

/// The nodes level by level, by their positions from the left. Equal ranks make a balanced tree.
pub fn positions(ranks: &[i64]) -> Vec<Option<usize>> {
    let key = |node: usize| (ranks[node], Reverse((node + 1).trailing_zeros()));
    let mut children = vec![[None; 2]; ranks.len()];
    // From the root down to the rightmost node so far.
    let mut path = Vec::<usize>::new();
    for node in 0..ranks.len() {
        while let Some(lower) = path.pop_if(|last| key(*last) > key(node)) {
            children[node][0] = Some(lower);
        }
        if let Some(parent) = path.last() {
            children[*parent][1] = Some(node);
        }
        path.push(node);
    }
    let mut order = vec![path.first().copied()];
    let mut next = 0;
    while let Some(place) = order.get(next).copied() {
        order.extend(place.into_iter().flat_map(|node| children[node]));
        next += 1;
    }
    while order.pop_if(|last| last.is_none()).is_some() {}
    order
}

/// The value and the depth of each node, from left to right. `None` if something lies beneath a missing node.
pub fn nodes(places: &[Option<i64>]) -> Option<Vec<(i64, i64)>> {
    // The places of the children of the k-th node are 2k + 1 and 2k + 2.
    let mut first_children = Vec::with_capacity(places.len());
    let mut count = 0;
    for (at, place) in places.iter().enumerate() {
        if at > 2 * count {
            return None;
        }
        first_children.push(2 * count + 1);
        count += usize::from(place.is_some());
    }
    let (mut nodes, mut above) = (Vec::with_capacity(count), Vec::new());
    let (mut at, mut depth) = (0, 0);
    loop {
        while let Some(Some(value)) = places.get(at) {
            above.push((at, *value, depth));
            at = first_children[at];
            depth += 1;
        }
        let Some((parent, value, its_depth)) = above.pop() else { return Some(nodes) };
        nodes.push((value, its_depth));
        at = first_children[parent] + 1;
        depth = its_depth + 1;
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    #[test]
    fn every_tree_of_five_nodes_is_made_and_read_back() {
        let all_ranks = std::iter::repeat_n(0..5, 5).multi_cartesian_product();
        let trees = all_ranks.map(|ranks| positions(&ranks)).unique().collect_vec();
        assert_eq!(trees.len(), 42);
        for tree in trees {
            let places = tree.iter().map(|place| place.map(|node| node as i64)).collect_vec();
            let (values, depths): (Vec<_>, Vec<_>) = nodes(&places).unwrap().into_iter().unzip();
            assert_eq!(values, [0, 1, 2, 3, 4]);
            assert_eq!(positions(&depths), tree);
        }
    }

    #[test]
    fn equal_ranks_are_balanced_and_a_missing_node_has_no_children() {
        assert_eq!(positions(&[0; 7]), [3, 1, 5, 0, 2, 4, 6].map(Some));
        assert_eq!(nodes(&[Some(1), None, None, Some(2)]), None);
        assert_eq!(nodes(&[None]), Some(Vec::new()));
    }
}
