// Fills the buffers of scene.umb, or checks what its kernel made of them.
mod names;
mod scene;
mod text {
    include!("text.rs");
}
use scene::*;

fn save<T: Plain>(path: &str, value: T) {
    std::fs::write(path, bytes_of(&value)).unwrap();
}

fn load<T: Plain + Default>(path: &str) -> T {
    let mut value = T::default();
    bytes_of_mut(&mut value).copy_from_slice(&std::fs::read(path).unwrap()[..std::mem::size_of::<T>()]);
    value
}

macro_rules! make_scene {
    ($name:ident, $mode:expr, $limit:expr) => {{
        let mut scene = $name { mode: $mode, limit: $limit, half: Half(0x5800), ..Default::default() };
        scene.weights[1] = 1.0.into();
        scene.turn[2] = [-1.0, 2.0, -1.0].into();
        scene.lights[0].color = [-1.0; 3];
        scene.lights[1] = Light { color: [-1.0, -1.0, 4.0], on: true.into() };
        scene.range.second = -16;
        scene.pair._0 = 32;
        scene.pair._1 = 64 << 40;
        scene
    }};
}

fn fill() {
    save::<update::scene::Type>("scene.bin", make_scene!(Scene_std140, Mode::Add, Option_f32_std140::Some(8.0)));
    save("packed.bin", make_scene!(Scene_scalar, FIRST_MODE, Option_f32_scalar::Some(8.0)));
    let circle = Shape::Circle(Circle { radius: 1.5 });
    save("shapes.bin", [Shape::Empty, circle, Shape::Box(7.0, [1.0, 2.0, 3.0]), Shape::Line(9, 0.25)]);
    save::<[update::points::Element; 2]>("points.bin", [Default::default(), [4.0, 5.0, 6.0].into()]);
    let head = Trail { seed: 5 << 32, count: 100 };
    std::fs::write("trail.bin", [bytes_of(&head), bytes_of(&vec![0u32, 20, 0][..])].concat()).unwrap();
    save("push.bin", Pair_f32 { first: 0.0, second: 2.5 });
}

fn check() {
    let Report { sums, copy, .. } = load("report.out");
    assert_eq!((sums.first, sums.second), (223.5, 111.5));
    assert!(matches!(copy.mode, Mode::Add));
    assert_eq!((copy.weights[1], copy.turn[2].value[1], copy.lights[1].on), (1.0, 2.0, 1));
    assert_eq!((copy.limit.as_Some(), copy.range.second, copy.pair._0, copy.half), (Some(8.0), -16, 32, Half(0x5800)));

    let shapes: [Shape; 4] = load("shapes.out");
    assert_eq!((shapes[0].as_Circle().unwrap().radius, shapes[0].as_Box().is_none()), (2.5, true));
    assert_eq!(shapes[1].as_Box().map(|it| (it.tilt, it.size)), Some((1.5, UP)));
    assert_eq!(shapes[2].as_Line().map(|it| (it._0, it._1)), Some((7, 3.0)));
    assert_eq!(shapes[3].tag, Shape_Tag::Empty);
    assert_eq!(load::<[update::points::Element; 2]>("points.out")[1].value, [6.0, 5.0, 4.0]);
    assert_eq!({ load::<Trail>("trail.out").count }, 103);
    assert_eq!(load::<[u32; 4]>("trail.out")[update::trail::ELEMENTS_OFFSET as usize / 4], 25);

    assert_eq!((LIGHTS, BIAS, GROUP::ID, GROUP::DEFAULT_VALUE), (2, 0.5, 7, 1));
    assert_eq!((update::shapes::SET, update::shapes::BINDING, update::WORKGROUP_SIZE), (1, 4, [1; 3]));
    let words = names::Words_std430 { class: 1, class_: 2, type_: 3, ..Default::default() };
    assert_eq!([0, 4, 8].map(|at| names::bytes_of(&words)[at]), [1, 2, 3]);
    assert!(names::INFINITY.is_infinite() && names::NOT_A_NUMBER.is_nan() && names::TINY > 0.0 && names::FLAGS[0]);
    assert_eq!((names::LEAST, names::MOST, names::SMALLS), (i64::MIN, u64::MAX, [i32::MIN, -1]));
    assert_eq!(text::e_u00e9::SYMBOL, "e\"\\\n??/é");
    println!("checked");
}

fn main() {
    if std::env::args().any(|word| word == "fill") { fill() } else { check() }
}
