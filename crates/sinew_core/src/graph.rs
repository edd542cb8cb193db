//! Ordering definitions that depend on each other.

/// Orders `0..needs.len()` so that each item comes after all that it `needs`.
///
/// # Errors
/// The items of one cycle, in order.
pub fn dependency_order(needs: &[Vec<usize>]) -> Result<Vec<usize>, Vec<usize>> {
    #[derive(Clone, Copy, PartialEq)]
    enum Mark {
        New,
        Open,
        Done,
    }

    let mut marks = vec![Mark::New; needs.len()];
    let mut order = Vec::with_capacity(needs.len());
    for root in 0..needs.len() {
        // Each entry is an item and how many of its needs have been visited.
        let mut path = if marks[root] == Mark::New { vec![(root, 0)] } else { Vec::new() };
        while let Some((item, visited)) = path.pop() {
            let Some(&need) = needs[item].get(visited) else {
                marks[item] = Mark::Done;
                order.push(item);
                continue;
            };

            marks[item] = Mark::Open;
            path.push((item, visited + 1));
            match marks[need] {
                Mark::New => path.push((need, 0)),
                Mark::Open => {
                    return Err(path.iter().map(|p| p.0).skip_while(|&i| i != need).collect());
                }
                Mark::Done => {}
            }
        }
    }

    Ok(order)
}
