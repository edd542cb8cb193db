//! Writes each reader's first inputs into a folder of its name, under the folder that it is given.

use std::path::PathBuf;

fn main() -> std::io::Result<()> {
    let corpus = PathBuf::from(std::env::args_os().nth(1).unwrap_or("corpus".into()));
    for reader in trials::readers::ALL {
        let folder = corpus.join(reader.name);
        std::fs::create_dir_all(&folder)?;
        for (seed, number) in (reader.seeds)().iter().zip(1..) {
            std::fs::write(folder.join(format!("seed-{number}")), seed)?;
        }
    }

    Ok(())
}
