//! The render pipelines, all made from `quad.wgsl`.

use wgpu::{BindGroupLayout, Device, RenderPipeline, TextureFormat, VertexAttribute};

use super::canvas::{Panel, Quad};

pub(super) const DEPTH: TextureFormat = TextureFormat::Depth32Float;

/// These follow the fields of [`Quad`] and [`Panel`].
const QUAD_ATTRIBUTES: [VertexAttribute; 5] = wgpu::vertex_attr_array![
    0 => Float32x2, 1 => Float32x2, 2 => Unorm16x4, 3 => Unorm8x4, 4 => Uint16x2
];
const PANEL_ATTRIBUTES: [VertexAttribute; 6] = wgpu::vertex_attr_array![
    0 => Float32x3, 1 => Float32x3, 2 => Float32x3, 3 => Unorm16x4, 4 => Unorm8x4, 5 => Uint32
];

pub(super) struct Pipelines {
    /// The uniforms, the atlas and its sampler.
    pub bindings: BindGroupLayout,
    pub flat: RenderPipeline,
    /// In first person.
    pub walls: RenderPipeline,
    /// They are hidden by walls, but being translucent they hide nothing themselves.
    pub billboards: RenderPipeline,
}

impl Pipelines {
    pub fn new(device: &Device, format: TextureFormat) -> Self {
        let bindings = bind_group_layout(device);
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&bindings)],
            ..Default::default()
        });
        let module = device.create_shader_module(wgpu::include_wgsl!("quad.wgsl"));
        let builder = Builder {
            device,
            module: &module,
            layout: &layout,
            format,
        };
        Self {
            flat: builder.build("flat", size_of::<Quad>(), &QUAD_ATTRIBUTES, None),
            walls: builder.build("solid", size_of::<Panel>(), &PANEL_ATTRIBUTES, Some(true)),
            billboards: builder.build("solid", size_of::<Panel>(), &PANEL_ATTRIBUTES, Some(false)),
            bindings,
        }
    }
}

fn bind_group_layout(device: &Device) -> BindGroupLayout {
    let entry = |binding: u32, ty: wgpu::BindingType| wgpu::BindGroupLayoutEntry {
        binding,
        visibility: wgpu::ShaderStages::VERTEX_FRAGMENT,
        ty,
        count: None,
    };
    let entries = [
        entry(
            0,
            wgpu::BindingType::Buffer {
                ty: wgpu::BufferBindingType::Uniform,
                has_dynamic_offset: false,
                min_binding_size: None,
            },
        ),
        entry(
            1,
            wgpu::BindingType::Texture {
                sample_type: wgpu::TextureSampleType::default(),
                view_dimension: wgpu::TextureViewDimension::D2,
                multisampled: false,
            },
        ),
        entry(
            2,
            wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
        ),
    ];
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: None,
        entries: &entries,
    })
}

/// What the pipelines have in common.
struct Builder<'a> {
    device: &'a Device,
    module: &'a wgpu::ShaderModule,
    layout: &'a wgpu::PipelineLayout,
    format: TextureFormat,
}

impl Builder<'_> {
    /// `kind` begins the names of the shader's entry points. With no `writes_depth` there is no depth test.
    fn build(
        &self,
        kind: &str,
        stride: usize,
        attributes: &[VertexAttribute],
        writes_depth: Option<bool>,
    ) -> RenderPipeline {
        let buffers = [wgpu::VertexBufferLayout {
            array_stride: stride as u64,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes,
        }];
        let targets = [Some(wgpu::ColorTargetState {
            format: self.format,
            blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            write_mask: wgpu::ColorWrites::ALL,
        })];

        self.device
            .create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: None,
                layout: Some(self.layout),
                vertex: wgpu::VertexState {
                    module: self.module,
                    entry_point: Some(&format!("{kind}_quad")),
                    compilation_options: Default::default(),
                    buffers: &buffers,
                },
                fragment: Some(wgpu::FragmentState {
                    module: self.module,
                    entry_point: Some(&format!("{kind}_color")),
                    compilation_options: Default::default(),
                    targets: &targets,
                }),
                primitive: wgpu::PrimitiveState {
                    topology: wgpu::PrimitiveTopology::TriangleStrip,
                    ..Default::default()
                },
                depth_stencil: writes_depth.map(|_| wgpu::DepthStencilState {
                    format: DEPTH,
                    depth_write_enabled: writes_depth,
                    depth_compare: Some(wgpu::CompareFunction::LessEqual),
                    stencil: wgpu::StencilState::default(),
                    bias: wgpu::DepthBiasState::default(),
                }),
                multisample: Default::default(),
                multiview_mask: None,
                cache: None,
            })
    }
}
