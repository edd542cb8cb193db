//! Clips, motion matching, IK and retargeting.
