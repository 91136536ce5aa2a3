impl Solution {
    pub fn judge_winnability(n: i32) -> bool {
        let n = n as usize;
        let mut wins = vec![false; n + 1];
        for heap in 0..n {
            if !wins[heap] {
                (1..).map(|root| heap + root * root).take_while(|&to| to <= n).for_each(|to| wins[to] = true);
            }
        }
        wins[n]
    }
}
