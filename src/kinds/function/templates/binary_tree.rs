use crate::TreeNode;
use std::cell::RefCell;
use std::rc::Rc;

impl Words {
    /// Level by level, with `null` for a missing child.
    fn binary_tree(&self, variable: usize) -> Option<Rc<RefCell<TreeNode>>> {
        let mut nodes: Vec<Rc<RefCell<TreeNode>>> = Vec::new();
        for (at, word) in self.columns[variable].0.iter().enumerate().filter(|(_, word)| **word != "null") {
            let node = Rc::new(RefCell::new(TreeNode { val: Value::parse(word), left: None, right: None }));
            if at % 2 == 1 {
                nodes[at / 2].borrow_mut().left = Some(node.clone());
            } else if at > 0 {
                nodes[at / 2 - 1].borrow_mut().right = Some(node.clone());
            }
            nodes.push(node);
        }
        nodes.into_iter().next()
    }
}

impl Print for Option<Rc<RefCell<TreeNode>>> {
    fn print(&self, out: &mut dyn Write, between: &str, booleans: [&str; 2]) -> std::io::Result<()> {
        let mut queue = vec![self.clone()];
        let (mut at, mut end) = (0, 0);
        while at < queue.len() {
            if let Some(node) = queue[at].clone() {
                end = at + 1;
                queue.push(node.borrow().left.clone());
                queue.push(node.borrow().right.clone());
            }
            if queue.len() > 1 << 21 {
                return out.write_all(b"<a cycle>");
            }
            at += 1;
        }
        let words = queue[..end].iter().map(|node| node.as_ref().map_or("null".into(), |it| it.borrow().val.to_string()));
        words.collect::<Vec<String>>().print(out, between, booleans)
    }
}
