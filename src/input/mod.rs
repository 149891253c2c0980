//! Users' files: reading, decoding, and saying what is wrong with them.
