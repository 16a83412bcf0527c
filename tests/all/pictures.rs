//! Every picture within the limits is drawn. Screenshots need no display.

use image::RgbaImage;

use crate::support::{Place, ran, root};

fn screenshot(place: &Place, level: &str) -> RgbaImage {
    let mut command = place.command(&format!(
        "screenshot m:{level} --mod m --size 800x600 -o shot.png"
    ));
    ran(command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY")).ok();
    image::open(place.path.join("shot.png"))
        .unwrap()
        .into_rgba8()
}

fn add_level(place: &Place, backdrop: &str) {
    let level = format!(r#"Level(title: "L", mode: "sandbox", backdrop: "{backdrop}")"#);
    place.write(&format!("m/content/levels/{backdrop}.ron"), level);
}

fn is_red(picture: &RgbaImage, x: u32, y: u32) -> bool {
    let [red, green, blue, _] = picture.get_pixel(x, y).0;
    red > 150 && green < 80 && blue < 80
}

fn svg(width: u32, height: u32, body: &str) -> String {
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}">{body}</svg>"#
    )
}

#[test]
fn the_usual_formats_are_drawn() {
    let place = Place::with_mod(&[]);
    for format in ["png", "jpg", "gif", "webp", "bmp"] {
        let bytes =
            std::fs::read(format!("{}/tests/fixtures/pictures/red.{format}", root())).unwrap();
        place.write(&format!("m/content/sprites/{format}.{format}"), bytes);
        add_level(&place, format);
        assert!(is_red(&screenshot(&place, format), 200, 450), "{format}");
    }
}

#[test]
fn each_of_many_large_backdrops_is_drawn() {
    let place = Place::with_mod(&[]);
    for number in 0..12 {
        let body = format!(r#"<rect id="r{number}" width="1920" height="1080" fill="red"/>"#);
        place.write(
            &format!("m/content/sprites/b{number}.svg"),
            svg(1920, 1080, &body),
        );
        add_level(&place, &format!("b{number}"));
    }
    for level in ["b0", "b7", "b9", "b11"] {
        assert!(is_red(&screenshot(&place, level), 200, 450), "{level}");
    }
}

#[test]
fn a_small_svg_is_sharp_when_enlarged_and_its_embedded_image_is_drawn() {
    let inner = "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' width='4' height='6'%3E\
        %3Crect width='4' height='6' fill='red'/%3E%3C/svg%3E";
    let body = format!(
        r#"<rect width="8" height="6" fill="blue"/><image width="4" height="6" href="{inner}"/>"#
    );
    let place = Place::with_mod(&[("content/sprites/tiny.svg", &svg(8, 6, &body))]);
    add_level(&place, "tiny");
    let picture = screenshot(&place, "tiny");
    assert!(is_red(&picture, 397, 450));
    assert!(picture.get_pixel(403, 450).0[0] < 30);
}
