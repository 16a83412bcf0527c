//! Draws a [`Canvas`] with two instanced pipelines, through ggez's frame.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec4};
use wgpu::{
    Buffer, BufferUsages, CommandEncoder, Device, Queue, TextureFormat, TextureUsages, TextureView,
};

use super::{
    Canvas,
    atlas::Upload,
    canvas::{Panel, Pass},
    pipelines::{DEPTH, Pipelines},
    rasterizer::{MIP_LEVELS, SIDE},
};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Uniforms {
    matrix: Mat4,
    eye: Vec4,
    fog: Vec4,
}

/// What one pass needs for itself.
struct PassBuffers {
    uniforms: Buffer,
    /// What is in `uniforms`, which seldom changes.
    written: Vec<u8>,
    bindings: wgpu::BindGroup,
    instances: Buffer,
}

pub struct Gpu {
    device: Device,
    queue: Queue,
    linear: bool,
    atlas: wgpu::Texture,
    pub atlas_view: TextureView,

    pipelines: Pipelines,
    pass_buffers: Vec<PassBuffers>,
    mesh: Option<(Arc<[Panel]>, Buffer)>,
    depth: Option<TextureView>,
}

pub fn texture(
    device: &Device,
    size: [u32; 2],
    levels: u32,
    format: TextureFormat,
    usage: TextureUsages,
) -> wgpu::Texture {
    let size = wgpu::Extent3d {
        width: size[0],
        height: size[1],
        depth_or_array_layers: 1,
    };
    device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size,
        mip_level_count: levels,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    })
}

fn buffer(device: &Device, bytes: usize, usage: BufferUsages) -> Buffer {
    device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: bytes.next_power_of_two().max(256) as u64,
        usage: usage | BufferUsages::COPY_DST,
        mapped_at_creation: false,
    })
}

/// Smooth at any scale.
pub fn sampling() -> wgpu::SamplerDescriptor<'static> {
    let linear = wgpu::FilterMode::Linear;
    wgpu::SamplerDescriptor {
        mag_filter: linear,
        min_filter: linear,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        ..Default::default()
    }
}

/// Starts a pass on `target`, which it clears if told to.
pub fn begin<'a>(
    encoder: &'a mut CommandEncoder,
    target: &TextureView,
    clear: bool,
    depth: Option<&TextureView>,
) -> wgpu::RenderPass<'a> {
    let ops = wgpu::Operations {
        load: if clear {
            wgpu::LoadOp::Clear(wgpu::Color::BLACK)
        } else {
            wgpu::LoadOp::Load
        },
        store: wgpu::StoreOp::Store,
    };
    let depth_ops = Some(wgpu::Operations {
        load: wgpu::LoadOp::Clear(1.0),
        store: wgpu::StoreOp::Discard,
    });
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: target,
            depth_slice: None,
            resolve_target: None,
            ops,
        })],
        depth_stencil_attachment: depth.map(|view| wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops,
            stencil_ops: None,
        }),
        ..Default::default()
    })
}

impl Gpu {
    pub fn new(device: &Device, queue: &Queue, format: TextureFormat) -> Self {
        let atlas = texture(
            device,
            [SIDE; 2],
            MIP_LEVELS,
            TextureFormat::Rgba8Unorm,
            TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST,
        );
        let atlas_view = atlas.create_view(&Default::default());
        Self {
            device: device.clone(),
            queue: queue.clone(),
            linear: format.is_srgb(),
            atlas,
            atlas_view,
            pipelines: Pipelines::new(device, format),
            pass_buffers: Vec::new(),
            mesh: None,
            depth: None,
        }
    }

    fn upload_sprites(&self, canvas: &mut Canvas) {
        for Upload {
            corner: [x, y],
            mip_levels: levels,
        } in canvas.atlas.uploads.drain(..)
        {
            for (mip_level, image) in (0..).zip(levels) {
                let origin = wgpu::Origin3d {
                    x: x >> mip_level,
                    y: y >> mip_level,
                    z: 0,
                };
                let layout = wgpu::TexelCopyBufferLayout {
                    offset: 0,
                    bytes_per_row: Some(4 * image.width()),
                    rows_per_image: None,
                };
                let size = wgpu::Extent3d {
                    width: image.width(),
                    height: image.height(),
                    depth_or_array_layers: 1,
                };
                self.queue.write_texture(
                    wgpu::TexelCopyTextureInfo {
                        mip_level,
                        origin,
                        ..self.atlas.as_image_copy()
                    },
                    &image,
                    layout,
                    size,
                );
            }
        }
    }

    /// Gives a pass's slot its camera and its instances.
    fn fill<'a>(
        &mut self,
        index: usize,
        uniforms: &Uniforms,
        parts: impl Iterator<Item = &'a [u8]> + Clone,
    ) {
        if self.pass_buffers.len() <= index {
            let uniforms = buffer(&self.device, size_of::<Uniforms>(), BufferUsages::UNIFORM);
            let sampler = self.device.create_sampler(&sampling());
            let resources = [
                uniforms.as_entire_binding(),
                wgpu::BindingResource::TextureView(&self.atlas_view),
                wgpu::BindingResource::Sampler(&sampler),
            ];
            let entries: Vec<_> = (0..)
                .zip(resources)
                .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
                .collect();
            let bindings = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout: &self.pipelines.bindings,
                entries: &entries,
            });
            self.pass_buffers.push(PassBuffers {
                uniforms,
                written: Vec::new(),
                bindings,
                instances: buffer(&self.device, 0, BufferUsages::VERTEX),
            });
        }
        let buffers = &mut self.pass_buffers[index];
        let total = parts.clone().map(<[u8]>::len).sum::<usize>();
        if buffers.written != bytemuck::bytes_of(uniforms) {
            buffers.written = bytemuck::bytes_of(uniforms).to_vec();
            self.queue
                .write_buffer(&buffers.uniforms, 0, &buffers.written);
        }
        if buffers.instances.size() < total as u64 {
            buffers.instances = buffer(&self.device, total, BufferUsages::VERTEX);
        }
        let Some(mut staging) = wgpu::BufferSize::new(total as u64)
            .and_then(|size| self.queue.write_buffer_with(&buffers.instances, 0, size))
        else {
            return;
        };
        parts.fold(0, |at, part| {
            staging.slice(at..at + part.len()).copy_from_slice(part);
            at + part.len()
        });
    }

    /// Uploads a frame and records its drawing. `scale` is the target's pixels to a point of the UI.
    pub fn draw(
        &mut self,
        canvas: &mut Canvas,
        encoder: &mut CommandEncoder,
        target: &TextureView,
        scale: f32,
    ) {
        self.upload_sprites(canvas);
        let size = [target.texture().width(), target.texture().height()];
        if canvas.passes.is_empty() {
            begin(encoder, target, true, None);
        }
        for (index, pass) in canvas.passes.iter().enumerate() {
            let mut uniforms = Uniforms {
                fog: Vec4::W * f32::from(self.linear),
                ..Uniforms::zeroed()
            };
            let (area, count) = match pass {
                Pass::Flat(camera, layers) => {
                    uniforms.matrix = camera.matrix();
                    self.fill(
                        index,
                        &uniforms,
                        layers.0.iter().map(|layer| bytemuck::cast_slice(layer)),
                    );
                    (camera.area, layers.0.iter().map(Vec::len).sum())
                }
                Pass::FirstPerson(view) => {
                    let fog =
                        Vec4::from(view.fog_color.0.map(|channel| f32::from(channel) / 255.0))
                            .with_w(uniforms.fog.w);
                    self.fill(
                        index,
                        &Uniforms {
                            matrix: view.matrix,
                            eye: view.eye.extend(view.fog_distance),
                            fog,
                        },
                        [bytemuck::cast_slice(&view.billboards)].into_iter(),
                    );
                    self.prepare_room(&view.mesh, size);
                    (view.area, view.billboards.len())
                }
            };
            let mut out = begin(
                encoder,
                target,
                index == 0,
                self.depth
                    .as_ref()
                    .filter(|_| matches!(pass, Pass::FirstPerson(_))),
            );
            let area = (area * scale).intersect(egui::Rect::from_min_size(
                egui::Pos2::ZERO,
                egui::vec2(size[0] as f32, size[1] as f32),
            ));
            if !area.is_positive() {
                continue;
            }
            out.set_viewport(
                area.left(),
                area.top(),
                area.width(),
                area.height(),
                0.0,
                1.0,
            );
            out.set_bind_group(0, &self.pass_buffers[index].bindings, &[]);

            if let (Pass::FirstPerson(view), Some((_, mesh))) = (pass, &self.mesh) {
                out.set_pipeline(&self.pipelines.walls);
                out.set_vertex_buffer(0, mesh.slice(..));
                for part in &view.visible {
                    out.draw(0..4, part.clone());
                }
                out.set_pipeline(&self.pipelines.billboards);
            } else {
                out.set_pipeline(&self.pipelines.flat);
            }
            out.set_vertex_buffer(0, self.pass_buffers[index].instances.slice(..));
            out.draw(0..4, 0..count as u32);
        }
    }

    fn prepare_room(&mut self, mesh: &Arc<[Panel]>, size: [u32; 2]) {
        if self
            .mesh
            .as_ref()
            .is_none_or(|(known, _)| !Arc::ptr_eq(known, mesh))
        {
            let uploaded = buffer(&self.device, size_of_val(&**mesh), BufferUsages::VERTEX);
            self.queue
                .write_buffer(&uploaded, 0, bytemuck::cast_slice(mesh));
            self.mesh = Some((mesh.clone(), uploaded));
        }
        if self
            .depth
            .as_ref()
            .is_none_or(|depth| [depth.texture().width(), depth.texture().height()] != size)
        {
            self.depth = Some(
                texture(
                    &self.device,
                    size,
                    1,
                    DEPTH,
                    TextureUsages::RENDER_ATTACHMENT,
                )
                .create_view(&Default::default()),
            );
        }
    }
}
