import { quote } from '../../base/errors.ts';
import type { Material } from '../../graph/resources/material.ts';
import type { MaterialShader } from '../../graph/resources/material-shader.ts';
import type { Formats } from '../device/formats.ts';
import type { Fault, Frame } from '../device/frame.ts';
import type { GpuContext } from '../device/gpu-context.ts';
import type { Layouts } from '../device/layouts.ts';
import { composeProgram, describeFailure, programKey } from './compose-program.ts';
import { hasLayers } from './layers.ts';
import { describePipeline, type PipelineLayouts, STATE_BITS } from './pipeline-key.ts';

/** Editing a parameter replaces the material, so programs must outlive materials. Those past this many are let go. */
const MOST_PROGRAMS_KEPT = 64;

/** A shader module and its pipelines: the standard material's, or those of all materials with the same code. */
export class Program {
  /** Set if a pipeline did not compile. */
  fault: Fault | null = null;
  private readonly gpu: GpuContext;
  private readonly layouts: PipelineLayouts;
  private readonly shader: MaterialShader | null;
  private readonly module: GPUShaderModule;
  private readonly byFormats = new Map<Formats, Map<number, GPURenderPipeline | Promise<void>>>();

  constructor(gpu: GpuContext, layouts: PipelineLayouts, label: string, shader: MaterialShader | null) {
    this.gpu = gpu;
    this.layouts = layouts;
    this.shader = shader;
    // A fault in a material's own code is reported when its first pipeline is refused, and in the author's terms.
    if (shader) gpu.device.pushErrorScope('validation');
    this.module = gpu.device.createShaderModule({ label, code: composeProgram(shader, layouts) });
    if (shader) gpu.device.popErrorScope().catch(() => {});
  }

  /** While the pipeline compiles, this gives one that differs only in detail, or else null. */
  pipelineOf(frame: Frame, formats: Formats, key: number): GPURenderPipeline | null {
    let pipelines = this.byFormats.get(formats);
    if (!pipelines) {
      pipelines = new Map();
      this.byFormats.set(formats, pipelines);
    }
    const known = pipelines.get(key);
    if (known && !(known instanceof Promise)) return known;
    if (this.fault) {
      frame.fail(this.fault);
      return null;
    }
    const describe = () => describePipeline(key, this.module, this.layouts, formats);
    // An invalid pipeline would spoil the whole frame, and only the background tells in time whether one is.
    if (!frame.compilesInBackground && !this.shader) {
      const pipeline = this.gpu.device.createRenderPipeline(describe());
      pipelines.set(key, pipeline);
      return pipeline;
    }
    const arrival = known ?? this.compile(describe(), (pipeline) => pipelines.set(key, pipeline));
    pipelines.set(key, arrival);
    frame.miss(arrival);
    return nearest(pipelines, key);
  }

  /** Whether the pipeline was asked for, and there is still nothing to draw with. */
  lacks(formats: Formats, key: number): boolean {
    const pipelines = this.byFormats.get(formats);
    return pipelines?.get(key) instanceof Promise && !nearest(pipelines, key);
  }

  private async compile(descriptor: GPURenderPipelineDescriptor, keep: (pipeline: GPURenderPipeline) => void) {
    const { device, stats } = this.gpu;
    stats.pipelinesPending++;
    try {
      keep(await device.createRenderPipelineAsync(descriptor));
    } catch (cause) {
      const error = await describeFailure(this.module, this.shader, cause);
      this.fault ??= { error, reported: false };
    } finally {
      stats.pipelinesPending--;
    }
  }
}

function nearest(pipelines: Map<number, GPURenderPipeline | Promise<void>>, key: number): GPURenderPipeline | null {
  let best: GPURenderPipeline | null = null;
  let fewest = Infinity;
  for (const [other, pipeline] of pipelines) {
    if (pipeline instanceof Promise || (other ^ key) & STATE_BITS) continue;
    const differences = (other ^ key).toString(2).replaceAll('0', '').length;
    if (differences < fewest) [best, fewest] = [pipeline, differences];
  }
  return best;
}

/** The programs for nodes with rows, or for those without. */
export class Programs {
  private readonly gpu: GpuContext;
  /** Here and below: for plain materials, and then for those with layers. */
  private readonly layouts: readonly PipelineLayouts[];
  private readonly standard: (Program | undefined)[] = [];
  /** The least recently asked for first. */
  private readonly custom = new Map<string, Program>();

  constructor(gpu: GpuContext, draws: GPUBindGroupLayout, layouts: Layouts, forRows = false) {
    const { camera, lighting } = layouts;
    const layout = (label: string, ...groups: GPUBindGroupLayout[]) =>
      gpu.device.createPipelineLayout({ label, bindGroupLayouts: [draws, ...groups] });
    const bare = layout('bare shadow', camera);
    this.gpu = gpu;
    this.layouts = [layouts.material, layouts.layeredMaterial].map((material) => ({
      color: layout('colour', lighting, material),
      unlitPass: layout('shadow or picking', camera, material),
      bare,
      forRows,
      isLayered: material === layouts.layeredMaterial,
    }));
  }

  of(material: Material): Program {
    const { gpu, standard, custom } = this;
    const { shader, name } = material;
    const kind = +hasLayers(material);
    if (!shader) {
      standard[kind] ??= new Program(gpu, this.layouts[kind], `the ${kind ? 'layered' : 'standard'} material`, null);
      return standard[kind];
    }
    const key = kind + programKey(shader);
    const label = `the shader of ${name ? `material ${quote(name)}` : 'a material'}`;
    const program = custom.get(key) ?? new Program(gpu, this.layouts[kind], label, shader);
    custom.delete(key);
    custom.set(key, program);
    if (custom.size > MOST_PROGRAMS_KEPT) custom.delete(custom.keys().next().value as string);
    return program;
  }
}
