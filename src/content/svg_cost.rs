//! What an SVG would take to draw. A few bytes of one can ask for gigabytes, or for hours.

use resvg::usvg::{Group, Node, NonZeroRect, Paint, Path, Tree, filter::Kind};

/// In pixels covered by shapes and layers.
const MAX_WORK: f32 = 2e9;
/// In pixels of the layers that exist at one time.
const MAX_HELD: f32 = 64e6;

/// Whether it can be drawn at `scale` times its own size.
pub(super) fn is_affordable(tree: &Tree, scale: f32) -> bool {
    let zoom = scale * scale;
    // resvg cuts a layer down to five times the picture's width and height.
    let largest = 25.0 * tree.size().width() * tree.size().height() * zoom;
    Surface {
        largest,
        zoom,
        held: 0.0,
    }
    .work(tree.root())
        <= MAX_WORK
}

/// What a group is drawn on.
#[derive(Clone, Copy)]
struct Surface {
    largest: f32,
    /// How much larger areas are than their transforms say, within a pattern, a mask or a filter's picture.
    zoom: f32,
    held: f32,
}

fn area(rect: NonZeroRect) -> f32 {
    rect.width() * rect.height()
}

fn stretch(transform: resvg::usvg::Transform) -> f32 {
    let (x, y) = transform.get_scale();
    x.max(y).powi(2)
}

impl Surface {
    fn work(self, group: &Group) -> f32 {
        let mut total = if self.held <= MAX_HELD {
            0.0
        } else {
            f32::INFINITY
        };
        for node in group.children() {
            if total > MAX_WORK {
                break;
            }
            let covered =
                (node.abs_layer_bounding_box().map_or(0.0, area) * self.zoom).min(self.largest);
            let mut inner = Self {
                zoom: self.zoom * stretch(node.abs_transform()),
                ..self
            };
            total += 1000.0 + covered;
            match node {
                Node::Group(group) => {
                    let (work, pixels) = filters(group, inner.zoom);
                    inner.held += pixels + if group.should_isolate() { covered } else { 0.0 };
                    total += work
                        + Self {
                            held: inner.held,
                            ..self
                        }
                        .work(group);
                }
                Node::Path(path) => {
                    let paints = path.fill().map(|fill| fill.paint()).into_iter();
                    for paint in paints.chain(path.stroke().map(|stroke| stroke.paint())) {
                        if let Paint::Pattern(pattern) = paint {
                            inner.zoom *= stretch(pattern.transform()).max(1.0);
                            inner.held += area(pattern.rect()) * inner.zoom;
                            total += area(pattern.rect()) * inner.zoom;
                        }
                    }
                    total += edges(path) * (100.0 + covered.sqrt());
                }
                // An image is decoded each time that it is used.
                Node::Image(image) => total += 30.0 * image.size().width() * image.size().height(),
                Node::Text(_) => {}
            }
            node.subroots(|root| total += inner.work(root));
        }
        total
    }
}

/// The work of a group's filters, and the pixels of their steps. resvg does not cut a filter's region down.
fn filters(group: &Group, zoom: f32) -> (f32, f32) {
    let mut work = 0.0;
    let mut pixels = 0.0;
    for filter in group.filters() {
        for step in filter.primitives() {
            let region = area(filter.rect()) * zoom;
            let passes = match step.kind() {
                Kind::Turbulence(noise) => 4.0 * noise.num_octaves() as f32,
                Kind::Morphology(shape) => shape.radius_x().get() * shape.radius_y().get() * zoom,
                Kind::ConvolveMatrix(kernel) => kernel.matrix().data().len() as f32,
                _ => 1.0,
            };
            work += 50.0 * region * passes.max(1.0);
            pixels += region;
        }
    }
    (work, pixels)
}

/// About how many lines a path is drawn with, its dashes among them.
fn edges(path: &Path) -> f32 {
    let points = path.data().points();
    let length: f32 = points
        .windows(2)
        .map(|pair| pair[0].distance(pair[1]))
        .sum();
    let dashes = path.stroke().and_then(|stroke| stroke.dasharray());
    points.len() as f32
        + dashes.map_or(0.0, |dashes| {
            2.0 * length * dashes.len() as f32 / dashes.iter().sum::<f32>()
        })
}
