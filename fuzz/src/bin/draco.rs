#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    trials::readers::read("draco", bytes);
});

libfuzzer_sys::fuzz_mutator!(|bytes: &mut [u8], size: usize, room: usize, seed: u32| {
    fuzz::mutate(bytes, size, room, seed)
});
