//! Each test is named for a behaviour. Those on real captures need `SINEW_TEST_DATA`.

mod actions;
mod bvh;
mod catalog;
mod clips;
mod databases;
mod gltf;
mod ik;
mod matching;
mod real;
mod retargeting;
mod rig;
mod search;
