#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    trials::readers::read("bundle", bytes);
});

libfuzzer_sys::fuzz_mutator!(|bytes: &mut [u8], size: usize, room: usize, seed: u32| {
    fuzz::mutate(bytes, size, room, seed)
});
