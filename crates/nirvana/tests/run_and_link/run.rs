//! The options of `nirvana run`.

use super::{Folder, support};

const DIVIDE: &str = "entry GLCompute @main
    type $Words = struct [Block] { array<u32, stride 4> [Offset 0] }
    %in = variable StorageBuffer $Words [DescriptorSet 0, Binding 0]
    %out = variable StorageBuffer $Words [DescriptorSet 0, Binding 1]
    %divisor: u32 = spec_const 1 [SpecId 3]
    fn @main() [mode LocalSize 1 1 1] {
        %first = chain %in, 0, 0
        %index = load %first
        %from = chain %in, 0, %index
        %x = load %from
        %quotient = udiv %x, %divisor
        %to = chain %out, 0, 1
        store %to, %quotient
        return
    }";

const RAMP: &str = "entry Fragment @main %uv, %colour
    %uv = variable Input f32x2 [Location 0]
    %colour = variable Output f32x4 [Location 0]
    fn @main() [mode OriginUpperLeft] {
        %at = load %uv
        %rgba: f32x4 = construct %at, 0.0, 1.0
        store %colour, %rgba
        return
    }";

const COPY: &str = "entry Fragment @main %uv, %colour
    %uv = variable Input f32x2 [Location 0]
    %colour = variable Output f32x4 [Location 0]
    %texture = variable UniformConstant sampled_image<image<f32, 2D, sampled 1>> [DescriptorSet 0, Binding 0]
    fn @main() [mode OriginUpperLeft] {
        %at = load %uv
        %image = load %texture
        %texel: f32x4 = sample %image, %at
        store %colour, %texel
        return
    }";

#[test]
fn buffers_and_constants_come_from_the_command_line_or_files() {
    let folder = Folder::with(&[("a", DIVIDE)]);
    assert_eq!(
        folder.succeeds("run a --buffer 0:0=2,7,0x60 --spec 3=6 --print 0:1=3"),
        "0x0 0x10 0x0\n"
    );
    assert_eq!(folder.succeeds("run a --buffer 0:0=1,1.5,-1 --buffer 5:5=1 --save 0:0=saved"), "");
    let printed =
        folder.succeeds("run a --buffer 0:0=@saved --print 0:1=2 --print 0:0=3 --print 4:4=1");
    assert_eq!(printed, "0x0 0x3fc00000\n0x1 0x3fc00000 0xffffffff\n0x0\n");
}

#[test]
fn undefined_behaviour_and_printed_poison_are_errors() {
    let folder = Folder::with(&[("a", DIVIDE)]);
    folder.fails(
        "run a --spec 3=0",
        "a: `udiv` \"quotient\" in block 0 of function \"main\": undefined",
    );
    folder.succeeds("run a --buffer 0:0=1023");
    folder.fails("run a --buffer 0:0=1024", "out of bounds");
    let robust = "run a --buffer 0:0=1024 --assume robust-buffer-access";
    folder.fails(&format!("{robust} --print 0:1=2"), "word 1 of 0:1 is poison, from `load` \"x\"");
    let unprinted = folder.attempt(robust);
    assert!(unprinted.status.success());
    assert!(support::said(&unprinted).starts_with("warning: byte 4 of 0:1 is poison"));
}

#[test]
fn bad_options_say_what_is_wrong() {
    let folder = Folder::with(&[("a", DIVIDE)]);
    for (options, cause) in [
        ("--buffer 0:0=1,two", "\"two\" is not a number"),
        ("--buffer 0:0=4294967296", "does not fit in 32 bits"),
        ("--buffer 0=1", "SET:BINDING"),
        ("--buffer 0:0=@absent", "cannot read absent"),
        ("--spec 3=0.5", "specialization constant 3: 0.5 is not an integer"),
        ("--entry other", "the module has \"main\""),
        ("--groups 0", "above 0"),
        ("--subgroup-size 5", "must be 4, 8"),
        ("--image 0:0=rgb7:2x2", "not a format"),
        ("--image 0:0=rgba8:99999x99999x99999", "an image has 1 to"),
        ("--image 0:0=@a", "image 0:0: a: "),
        ("--png out.png", "needs a fragment shader"),
        ("--steps 3", "still running after 3 steps"),
    ] {
        folder.fails(&format!("run a {options}"), cause);
    }
}

#[test]
fn a_fragment_shader_renders_to_a_png_that_another_samples() {
    let folder = Folder::with(&[("ramp", RAMP), ("copy", COPY)]);
    let printed = folder.succeeds("run ramp --input 0=1,0.25 --print outputs");
    assert_eq!(printed, "0: location 0 = (1.0, 0.25, 0.0, 1.0)\n");
    folder.succeeds("run ramp --png ramp.png --size 2x3");
    folder
        .succeeds("run copy --image 0:0=@ramp.png --sampler 0:0=nearest --png copy.png --size 2x3");
    let pixels = folder.succeeds("run copy --image 0:0=@copy.png --print 0:0=6");
    assert_eq!(pixels, "0xff002b40 0xff002bbf 0xff008040 0xff0080bf 0xff00d440 0xff00d4bf\n");
}
