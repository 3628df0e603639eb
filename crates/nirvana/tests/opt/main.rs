//! `nirvana opt` and the library, held to what users of `spirv-opt` rely on.

mod batch;
mod files;
mod flags;
mod info;
mod library;
mod manners;
mod single_passes;
mod support;
