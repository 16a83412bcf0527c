// Draws every quad of the game, flat or in first person. Colours are sRGB with alpha multiplied in.

struct Camera {
    matrix: mat4x4<f32>,
    // The eye's place, and the distance at which fog hides everything.
    eye: vec4<f32>,
    // Its alpha is 1 if the target wants linear colour.
    fog: vec4<f32>,
}

@group(0) @binding(0) var<uniform> camera: Camera;
@group(0) @binding(1) var atlas: texture_2d<f32>;
@group(0) @binding(2) var atlas_sampler: sampler;

struct Point {
    @builtin(position) position: vec4<f32>,
    // From -1 to 1 across the quad.
    @location(0) local: vec2<f32>,
    @location(1) uv: vec2<f32>,
    @location(2) place: vec3<f32>,
    @location(3) @interpolate(flat) color: vec4<f32>,
    @location(4) @interpolate(flat) extra: vec4<f32>,
    @location(5) @interpolate(flat) shape: u32,
}

fn corner(index: u32) -> vec2<f32> {
    return vec2(f32(index & 1u), f32(index >> 1u)) * 2.0 - 1.0;
}

fn point(place: vec3<f32>, local: vec2<f32>, cell: vec4<f32>, color: vec4<f32>, shape: u32) -> Point {
    return Point(camera.matrix * vec4(place, 1.0), local, mix(cell.xy, cell.zw, local * 0.5 + 0.5), place, color, cell, shape);
}

@vertex
fn flat_quad(
    @builtin(vertex_index) index: u32,
    @location(0) pos: vec2<f32>,
    @location(1) half: vec2<f32>,
    @location(2) cell: vec4<f32>,
    @location(3) color: vec4<f32>,
    @location(4) angle_and_shape: vec2<u32>,
) -> Point {
    let angle = f32(angle_and_shape.x) * (6.2831853 / 65536.0);
    let out = corner(index) * half;
    let turned = vec2(out.x * cos(angle) - out.y * sin(angle), out.x * sin(angle) + out.y * cos(angle));
    return point(vec3(pos + turned, 0.0), corner(index), cell, color, angle_and_shape.y);
}

@vertex
fn solid_quad(
    @builtin(vertex_index) index: u32,
    @location(0) centre: vec3<f32>,
    @location(1) right: vec3<f32>,
    @location(2) down: vec3<f32>,
    @location(3) cell: vec4<f32>,
    @location(4) color: vec4<f32>,
    @location(5) shape: u32,
) -> Point {
    let local = corner(index);
    return point(centre + right * local.x + down * local.y, local, cell, color, shape);
}

fn water(at: vec2<f32>, time: f32) -> vec4<f32> {
    let depth = 1.0 / (max(at.y, 0.0) + 0.08);
    let swell = sin(depth * 9.0 + time * 1.7 + sin(at.x * depth * 3.0 + time) * 1.3);
    let ripple = sin(depth * 23.0 - time * 2.3 + at.x * depth * 5.0);
    let glint = pow(max(swell * 0.6 + ripple * 0.4, 0.0), 3.0) * exp(-at.x * at.x * 3.0);
    let sea = mix(vec3(0.10, 0.05, 0.28), vec3(0.0, 0.09, 0.18), at.y) + glint * mix(vec3(1.0, 0.3, 0.8), vec3(0.2, 0.9, 1.0), at.y);
    let sky = mix(vec3(0.16, 0.05, 0.30), vec3(0.01, 0.01, 0.06), sqrt(max(-at.y, 0.0)));
    return vec4(mix(sky, sea, smoothstep(0.0, 0.12, at.y)), 1.0);
}

// Keeps the blend between two texels to the one pixel of the screen in which they meet.
fn sharpened(uv: vec2<f32>) -> vec2<f32> {
    let size = vec2<f32>(textureDimensions(atlas));
    let texel = uv * size;
    let seam = round(texel);
    let pixel = clamp(fwidth(texel), vec2(0.001), vec2(1.0));
    return (seam + clamp((texel - seam) / pixel, vec2(-0.5), vec2(0.5))) / size;
}

// The shapes are numbered as in canvas.rs.
fn paint(in: Point) -> vec4<f32> {
    let texel = textureSample(atlas, atlas_sampler, select(in.uv, sharpened(in.uv), in.shape == 9u));
    let radius = length(in.local);
    let edge = fwidth(radius);
    switch in.shape {
        case 0u, 9u: { return texel * in.color; }
        case 1u: { return in.color; }
        case 2u: { return in.color * clamp((1.0 - radius) / edge, 0.0, 1.0); }
        case 3u: { let fall = max(1.0 - radius, 0.0); return in.color * fall * fall; }
        case 4u: {
            let band = clamp((1.0 - radius) / edge, 0.0, 1.0) * clamp((radius - in.extra.x) / edge, 0.0, 1.0);
            return in.color * band * step(atan2(-in.local.y, -in.local.x) / 6.2831853 + 0.5, in.extra.y);
        }
        case 5u: { let fall = 1.0 - abs(in.local.y); return in.color * fall * fall; }
        case 6u: {
            // A little noise hides the bands of a slow fade.
            let noise = fract(dot(in.position.xy, vec2(0.7548777, 0.5698403))) - 0.5;
            return mix(in.color, in.extra, in.local.y * 0.5 + 0.5) + vec4(vec3(noise / 255.0), 0.0);
        }
        case 7u: { return in.color * water(in.local - vec2(0.0, 0.1), in.extra.x * 64.0); }
        case 10u: {
            let across = mix(in.extra.xz, in.extra.yw, in.local.x * 0.5 + 0.5);
            return in.color * mix(across.x, across.y, in.local.y * 0.5 + 0.5);
        }
        default: { return in.color * smoothstep(0.55, 1.4, radius); }
    }
}

fn finish(color: vec4<f32>) -> vec4<f32> {
    let rgb = max(color.rgb, vec3(0.0));
    let linear = select(pow((rgb + 0.055) / 1.055, vec3(2.4)), rgb / 12.92, rgb < vec3(0.04045));
    return vec4(mix(rgb, linear, camera.fog.a), color.a);
}

@fragment
fn flat_color(in: Point) -> @location(0) vec4<f32> {
    return finish(paint(in));
}

@fragment
fn solid_color(in: Point) -> @location(0) vec4<f32> {
    let color = paint(in);
    let fog = smoothstep(0.0, 1.0, distance(in.place, camera.eye.xyz) / camera.eye.w);
    return finish(vec4(mix(color.rgb, camera.fog.rgb * color.a, fog), color.a));
}
