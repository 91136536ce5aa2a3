use crate::ListNode;

impl Words {
    fn linked_list(&self, variable: usize) -> Option<Box<ListNode>> {
        self.list(variable).into_iter().rev().fold(None, |next, val| Some(Box::new(ListNode { val, next })))
    }
}

impl Print for Option<Box<ListNode>> {
    fn print(&self, out: &mut dyn Write, between: &str, booleans: [&str; 2]) -> std::io::Result<()> {
        let nodes = std::iter::successors(self.as_ref(), |node| node.next.as_ref());
        nodes.map(|node| node.val).collect::<Vec<i32>>().print(out, between, booleans)
    }
}
