//! The fuzz targets' seeds.

use trials::readers::ALL;

/// A seed that is refused would leave the fuzzer outside its reader.
#[test]
fn each_reader_takes_its_seeds_and_refuses_noise() {
    for reader in ALL {
        for (seed, number) in (reader.seeds)().iter().zip(1..) {
            assert!((reader.read)(seed), "{} refused seed {number}", reader.name);
        }
        assert!(!(reader.read)(b"\x01\xff{["), "{} took noise", reader.name);
    }
}
