import { HelioError } from '../../base/errors.ts';
import { hooksOf } from '../../graph/resources/material-shader.ts';
import cameraSource from '../camera/camera.wgsl';
import type { Formats } from '../device/formats.ts';
import type { Fault, Frame } from '../device/frame.ts';
import deformSource from '../draws/deform.wgsl';
import { CORNER_BUFFERS, type DrawState } from '../draws/draw-state.ts';
import vertexSource from '../draws/vertex.wgsl';
import { AttributeBit } from '../geometry/blocks.ts';
import type { Supplies } from '../supplies.ts';
import { ComputeShader } from '../tables/compute-step.ts';
import countSource from './count-edges.wgsl';
import edgesSource from './edges.wgsl';

const ofDevice = new WeakMap<Supplies, EdgePipelines>();

/** What the edges of all views on one device share. */
export class EdgePipelines {
  readonly countEdges: ComputeShader;
  private readonly supplies: Supplies;
  private readonly module: GPUShaderModule;
  private readonly layout: GPUPipelineLayout;
  /** For rigid geometry, and then for deformed. */
  private readonly pipelines = new Map<Formats, (GPURenderPipeline | Promise<void> | undefined)[]>();
  private readonly edged = new WeakMap<DrawState, boolean>();
  private fault: Fault | null = null;

  static of(supplies: Supplies): EdgePipelines {
    if (!ofDevice.has(supplies)) ofDevice.set(supplies, new EdgePipelines(supplies));
    return ofDevice.get(supplies) as EdgePipelines;
  }

  private constructor(supplies: Supplies) {
    const { gpu, draws, layouts } = supplies;
    const code = [cameraSource, vertexSource, deformSource, edgesSource].join('\n');
    this.supplies = supplies;
    this.module = gpu.device.createShaderModule({ label: 'edges', code });
    this.layout = gpu.device.createPipelineLayout({
      bindGroupLayouts: [draws.layout, layouts.lighting, layouts.camera],
    });
    this.countEdges = new ComputeShader(gpu, 'count edges', countSource, 'countEdges');
  }

  /** Null for draws that have no edges, and while the pipeline compiles. */
  pipelineOf(frame: Frame, formats: Formats, state: DrawState): GPURenderPipeline | null {
    if (!this.hasEdges(state)) return null;
    if (!this.pipelines.has(formats)) this.pipelines.set(formats, []);
    const pipelines = this.pipelines.get(formats) ?? [];
    const deformed = state.attributes & AttributeBit.DEFORMATION ? 1 : 0;
    const known = pipelines[deformed];
    if (known && !(known instanceof Promise)) return known;
    const { device, stats } = this.supplies.gpu;
    if (this.fault) frame.fail(this.fault);
    else if (!frame.compilesInBackground) {
      const pipeline = device.createRenderPipeline(this.describe(formats, deformed));
      pipelines[deformed] = pipeline;
      return pipeline;
    } else if (known) frame.miss(known);
    else {
      stats.pipelinesPending++;
      const arrival = device
        .createRenderPipelineAsync(this.describe(formats, deformed))
        .then((pipeline) => {
          pipelines[deformed] = pipeline;
        })
        .catch((cause) => {
          const error = new HelioError('UNSUPPORTED', 'the shader of edges does not compile', { cause });
          this.fault = { error, reported: false };
        })
        .finally(() => stats.pipelinesPending--);
      pipelines[deformed] = arrival;
      frame.miss(arrival);
    }
    return null;
  }

  /** The outline of a cut-out or a billboard is that of a card, and displaced vertices are not where the geometry has them. */
  private hasEdges(state: DrawState): boolean {
    let has = this.edged.get(state);
    if (has === undefined) {
      const { topology, hasRows, billboard, material } = state;
      const isDisplaced = material.shader !== null && hooksOf(material.shader.code).displace;
      has = topology === 'triangles' && material.alphaMode !== 'mask' && !hasRows && !billboard && !isDisplaced;
      this.edged.set(state, has);
    }
    return has;
  }

  private describe(formats: Formats, deformed: number): GPURenderPipelineDescriptor {
    const { module, layout } = this;
    const targets = [...formats.colorFormats].map((format) => format && { format });
    const format = formats.depthStencilFormat as GPUTextureFormat;
    return {
      label: 'edges',
      layout,
      vertex: { module, entryPoint: 'placeEdge', constants: { DEFORMED: deformed }, buffers: CORNER_BUFFERS },
      fragment: { module, entryPoint: 'paintEdge', targets },
      // They write their depth, or the sky and the surfaces that are drawn later would cover them.
      depthStencil: { format, depthCompare: 'greater-equal', depthWriteEnabled: true },
      multisample: { count: formats.sampleCount },
    };
  }
}
