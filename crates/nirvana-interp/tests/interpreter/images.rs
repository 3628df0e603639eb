//! Sampling, fetching and writing.

use super::*;
use nirvana_interp::{Addressing, Format, Image, ImageShape, Sampler};

fn bound(
    extent: [u32; 3],
    [layers, levels]: [u32; 2],
    texels: &[f32],
    sampler: Sampler,
) -> Resources {
    let shape = ImageShape { format: Format::named("r32f").unwrap(), extent, layers, levels };
    let words: Vec<u32> = texels.iter().map(|texel| texel.to_bits()).collect();
    let images = [(DATA, Image { shape, data: Buffer::from_words(&words) })].into();
    Resources { images, samplers: [(DATA, sampler)].into(), ..Resources::default() }
}

/// A shader that writes the first channel of `%texel`, which `code` takes from `%image`.
fn sampling(kind: &str, code: &str) -> Module {
    let declaration = format!(
        "%texture = variable UniformConstant sampled_image<image<f32, {kind}, sampled 1>> [DescriptorSet 0, Binding 0]"
    );
    let body = format!(
        "%image = load %texture\n{code}\n%red = extract %texel, 0\nstore %out, %red\nreturn"
    );
    fragment(&declaration, &body)
}

#[test]
fn addressing_modes_and_the_linear_filter() {
    let module = sampling("1D", "%texel: f32x4 = sample_lod %image, %x, 0.0 [image Lod]");
    let at = |addressing, linear| {
        let sampler = Sampler { addressing, linear, ..Sampler::default() };
        let mut resources = bound([4, 1, 1], [1, 1], &[1.0, 2.0, 4.0, 8.0], sampler);
        quad(&module, [0.3125, 0.0, -0.375, 1.125], &mut resources)
    };
    assert_eq!(at(Addressing::Repeat, false), [2.0, 1.0, 4.0, 1.0].map(Some));
    assert_eq!(at(Addressing::Mirror, false), [2.0, 1.0, 2.0, 8.0].map(Some));
    assert_eq!(at(Addressing::Repeat, true), [1.75, 4.5, 4.0, 1.0].map(Some));
    assert_eq!(at(Addressing::Edge, true), [1.75, 1.0, 1.0, 8.0].map(Some));
    assert_eq!(at(Addressing::Border, true), [1.75, 0.5, 0.0, 0.0].map(Some));
    assert_eq!(at(Addressing::None, false), [Some(2.0), Some(1.0), None, None]);
}

#[test]
fn the_quad_chooses_the_level() {
    let levels = [1.0, 1.0, 1.0, 1.0, 2.0, 2.0, 3.0];
    let at = |code, step: f32| {
        let mut resources = bound([4, 1, 1], [1, 3], &levels, Sampler::default());
        quad(&sampling("1D", code), [0.0, step, 0.0, step], &mut resources)[0]
    };
    let implicit = "%texel: f32x4 = sample %image, %x";
    assert_eq!([0.125, 0.5, 4.0].map(|step| at(implicit, step)), [1.0, 2.0, 3.0].map(Some));
    assert_eq!(at("%texel: f32x4 = sample %image, %x, 0.5 [image Bias]", 0.5), Some(2.5));
    assert_eq!(at("%texel: f32x4 = sample_lod %image, %x, 0.0, 0.5 [image Grad]", 0.0), Some(2.0));
    let divergent = "%left = feq %x, 0.0\nbranch_if %left, take, done(f32x4(0.0)) merge done
        take:\n%taken: f32x4 = sample %image, %x\nbranch done(%taken)\ndone(%texel: f32x4):";
    assert_eq!(at(divergent, 0.5), None);
}

#[test]
fn a_cube_blends_across_its_edges() {
    let code = "%direction: f32x3 = construct %x, 0.0, 1.0\n%texel: f32x4 = sample_lod %image, %direction, 0.0 [image Lod]";
    let mut resources =
        bound([1, 1, 1], [6, 1], &[10.0, 20.0, 30.0, 40.0, 50.0, 60.0], Sampler::default());
    let seen = quad(&sampling("Cube", code), [0.0, 1.0, -1.0, 1e9], &mut resources);
    assert_eq!(seen, [50.0, 30.0, 35.0, 10.0].map(Some));
}

#[test]
fn gathers_comparisons_and_fetches() {
    let at = |code: &str, x| {
        let mut resources = bound([2, 2, 1], [1, 1], &[1.0, 2.0, 3.0, 4.0], Sampler::default());
        quad(&sampling("2D", code), x, &mut resources)
    };
    let gather = "%four: f32x4 = gather %image, f32x2(0.5), 0\n%n: u32 = f2u %x
        %one = extract_dynamic %four, %n\n%texel: f32x2 = construct %one, %one";
    assert_eq!(at(gather, [0.0, 1.0, 2.0, 3.0]), [3.0, 4.0, 2.0, 1.0].map(Some));
    let compare =
        "%one: f32 = sample_dref %image, f32x2(0.5), %x\n%texel: f32x2 = construct %one, %one";
    assert_eq!(at(compare, [0.5, 1.0, 3.5, 4.0]), [1.0, 0.75, 0.25, 0.0].map(Some));
    let fetch = "%plain: image<f32, 2D, sampled 1> = image %image\n%n: i32 = f2s %x
        %place: i32x2 = construct %n, i32(1)\n%texel: f32x4 = fetch %plain, %place";
    assert_eq!(at(fetch, [0.0, 1.0, 2.0, -1.0]), [Some(3.0), Some(4.0), None, None]);
}
