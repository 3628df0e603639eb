//! Runs OpenCL C on pocl, through the system's OpenCL loader.

#![allow(unsafe_code)]

use anyhow::{Context, Result, bail, ensure};
use libloading::Library;
use nirvana_interp::{Encoding, Image};
use std::ffi::{CString, c_char, c_void};
use std::ptr::{null, null_mut};

type Handle = *mut c_void;
type Pointer = *const c_void;

const PLATFORM_NAME: u32 = 0x902;
const DEVICE_TYPE_ALL: u64 = 0xffff_ffff;
const PROGRAM_BUILD_LOG: u32 = 0x1183;
/// `CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR`.
const COPIED: u64 = 1 | 1 << 5;

/// A kernel's argument. Buffers and images hold the results after a run.
pub enum Argument {
    Buffer(Vec<u8>),
    Value(Vec<u8>),
    /// Local memory of this many bytes.
    Local(usize),
    /// One level of a 2D or 3D image.
    Image(Image),
    /// With normalised coordinates, repeating, and linear.
    Sampler,
}

/// What it creates lives until the process ends.
pub struct Pocl {
    library: Library,
    device: Handle,
    context: Handle,
    queue: Handle,
}

pub struct Program<'p> {
    pocl: &'p Pocl,
    handle: Handle,
}

/// Calls an OpenCL function, given each argument with its C type.
macro_rules! raw {
    ($pocl:expr, $name:ident($($value:expr => $ty:ty),*) -> $result:ty) => {{
        // SAFETY: the types are those of `CL/cl.h`, and each pointer outlives the call.
        unsafe {
            let symbol = stringify!($name).as_bytes();
            $pocl.library.get::<unsafe extern "C" fn($($ty),*) -> $result>(symbol)?($($value),*)
        }
    }};
}

macro_rules! call {
    ($pocl:expr, $name:ident($($value:expr => $ty:ty),*)) => {{
        let status = raw!($pocl, $name($($value => $ty),*) -> i32);
        ensure!(status == 0, "{} failed with {status}", stringify!($name));
    }};
}

/// Calls one that makes an object, and whose last argument receives a status.
macro_rules! create {
    ($pocl:expr, $name:ident($($value:expr => $ty:ty),*)) => {{
        let mut status = 0;
        let handle = raw!($pocl, $name($($value => $ty,)* &mut status => *mut i32) -> Handle);
        ensure!(status == 0, "{} failed with {status}", stringify!($name));
        handle
    }};
}

/// Calls one that enqueues work, with no events.
macro_rules! enqueue {
    ($pocl:expr, $name:ident($($value:expr => $ty:ty),*)) => {
        call!($pocl, $name($pocl.queue => Handle, $($value => $ty,)* 0 => u32, null() => Pointer, null() => Pointer))
    };
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).trim_end_matches('\0').into()
}

impl Pocl {
    pub fn open() -> Result<Self> {
        // SAFETY: the loader's initialisers have no preconditions.
        let library = unsafe { Library::new("libOpenCL.so.1") }.context("no OpenCL loader")?;
        let mut pocl = Self { library, device: null_mut(), context: null_mut(), queue: null_mut() };
        let mut platforms = [null_mut(); 16];
        call!(pocl, clGetPlatformIDs(16 => u32, platforms.as_mut_ptr() => *mut Handle, null() => Pointer));
        for platform in platforms.into_iter().take_while(|platform| !platform.is_null()) {
            let mut name = [0; 256];
            call!(pocl, clGetPlatformInfo(platform => Handle, PLATFORM_NAME => u32, 256 => usize,
                name.as_mut_ptr() => *mut u8, null() => Pointer));
            if text(&name) == "Portable Computing Language" {
                call!(pocl, clGetDeviceIDs(platform => Handle, DEVICE_TYPE_ALL => u64, 1 => u32,
                    &mut pocl.device => *mut Handle, null() => Pointer));
                pocl.context = create!(pocl, clCreateContext(null() => Pointer, 1 => u32,
                    &pocl.device => *const Handle, null() => Pointer, null() => Pointer));
                pocl.queue = create!(pocl, clCreateCommandQueue(pocl.context => Handle,
                    pocl.device => Handle, 0 => u64));
                return Ok(pocl);
            }
        }
        bail!("pocl is not installed")
    }

    pub fn build(&self, source: &str) -> Result<Program<'_>> {
        let source = CString::new(source)?;
        let handle = create!(self, clCreateProgramWithSource(self.context => Handle, 1 => u32,
            &source.as_ptr() => *const *const c_char, null() => Pointer));
        let status = raw!(self, clBuildProgram(handle => Handle, 0 => u32, null() => Pointer,
            c"-w".as_ptr() => *const c_char, null() => Pointer, null() => Pointer) -> i32);
        if status != 0 {
            let mut log = vec![0; 1 << 20];
            call!(self, clGetProgramBuildInfo(handle => Handle, self.device => Handle,
                PROGRAM_BUILD_LOG => u32, log.len() => usize, log.as_mut_ptr() => *mut u8, null() => Pointer));
            bail!("pocl cannot build the program:\n{}", text(&log));
        }
        Ok(Program { pocl: self, handle })
    }

    /// The memory object or sampler of an argument, or null.
    fn object(&self, argument: &Argument) -> Result<Handle> {
        Ok(match argument {
            Argument::Buffer(bytes) => create!(self, clCreateBuffer(self.context => Handle,
                COPIED => u64, bytes.len() => usize, bytes.as_ptr() => *const u8)),
            Argument::Image(image) => {
                ensure!(
                    image.data.bytes().len() as u64 == image.shape.bytes(),
                    "the image is short"
                );
                let [width, height, depth] = image.shape.extent.map(|side| side as usize);
                let kind = if depth == 1 { 0x10f1 } else { 0x10f2 };
                let description = [kind, width, height, depth, 0, 0, 0, 0, 0];
                create!(self, clCreateImage(self.context => Handle, COPIED => u64,
                    image_format(image)?.as_ptr() => *const u32, description.as_ptr() => *const usize,
                    image.data.bytes().as_ptr() => *const u8))
            }
            Argument::Sampler => create!(self, clCreateSampler(self.context => Handle, 1 => u32,
                0x1133 => u32, 0x1141 => u32)),
            Argument::Value(_) | Argument::Local(_) => null_mut(),
        })
    }
}

/// The channel order and data type.
fn image_format(image: &Image) -> Result<[u32; 2]> {
    let format = image.shape.format;
    let data_type = match (format.encoding, format.channels().collect::<Vec<_>>().as_slice()) {
        (Encoding::Unorm, [8, 8, 8, 8]) => 0x10d2,
        (Encoding::Sint, [16, 16, 16, 16]) => 0x10d8,
        (Encoding::Uint, [32, 32, 32, 32]) => 0x10dc,
        (Encoding::Float, [32, 32, 32, 32]) => 0x10de,
        _ => bail!("no OpenCL format is listed for {format:?}"),
    };
    Ok([0x10b5, data_type])
}

impl Program<'_> {
    /// Runs a kernel on `global` work-items in groups of `local`.
    pub fn run(
        &self,
        kernel: &str,
        arguments: &mut [Argument],
        global: [usize; 3],
        local: [usize; 3],
    ) -> Result<()> {
        let (pocl, name) = (self.pocl, CString::new(kernel)?);
        let kernel =
            create!(pocl, clCreateKernel(self.handle => Handle, name.as_ptr() => *const c_char));
        let objects = arguments.iter().map(|argument| pocl.object(argument));
        let objects = objects.collect::<Result<Vec<_>>>()?;
        for (index, (argument, object)) in (0..).zip(arguments.iter().zip(&objects)) {
            let (size, value): (_, Pointer) = match argument {
                Argument::Value(bytes) => (bytes.len(), bytes.as_ptr().cast()),
                Argument::Local(size) => (*size, null()),
                _ => (size_of::<Handle>(), std::ptr::from_ref(object).cast()),
            };
            call!(pocl, clSetKernelArg(kernel => Handle, index => u32, size => usize, value => Pointer));
        }
        let axes = global.iter().rposition(|&side| side > 1).unwrap_or(0) as u32 + 1;
        enqueue!(pocl, clEnqueueNDRangeKernel(kernel => Handle, axes => u32, null() => Pointer,
            global.as_ptr() => *const usize, local.as_ptr() => *const usize));
        for (argument, object) in arguments.iter_mut().zip(objects) {
            match argument {
                Argument::Buffer(bytes) => enqueue!(pocl, clEnqueueReadBuffer(object => Handle,
                    1 => u32, 0 => usize, bytes.len() => usize, bytes.as_mut_ptr() => *mut u8)),
                Argument::Image(image) => {
                    let mut bytes = image.data.bytes().to_vec();
                    let region = image.shape.extent.map(|side| side as usize);
                    enqueue!(pocl, clEnqueueReadImage(object => Handle, 1 => u32,
                        [0; 3].as_ptr() => *const usize, region.as_ptr() => *const usize,
                        0 => usize, 0 => usize, bytes.as_mut_ptr() => *mut u8));
                    image.data = bytes.into();
                }
                _ => {}
            }
        }
        Ok(())
    }
}
