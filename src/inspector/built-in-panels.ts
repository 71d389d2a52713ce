import explain from './explain/explain.css?raw';
import { ExplainPanel } from './explain/explain-panel.tsx';
import forms from './forms/forms.css?raw';
import frame from './frame/frame.css?raw';
import { FramePanel } from './frame/frame-panel.tsx';
import { MemoryPanel } from './frame/memory-panel.tsx';
import { QueuePanel } from './frame/queue-panel.tsx';
import hierarchy from './hierarchy/hierarchy.css?raw';
import { HierarchyPanel } from './hierarchy/hierarchy-panel.tsx';
import { NodePanel } from './node/node-panel.tsx';
import resources from './resources/resources.css?raw';
import { ResourcesPanel } from './resources/resources-panel.tsx';
import type { Panel } from './state/panels.ts';
import timeline from './timeline/timeline.css?raw';
import { TimelinePanel } from './timeline/timeline-panel.tsx';

export const PANELS: Panel[] = [
  { id: 'hierarchy', title: 'Hierarchy', dock: 'left', Content: HierarchyPanel },
  { id: 'node', title: 'Node', dock: 'right', Content: NodePanel },
  { id: 'explain', title: 'Why?', longTitle: 'Why is this not drawn?', dock: 'right', Content: ExplainPanel },
  { id: 'resources', title: 'Resources', dock: 'right', Content: ResourcesPanel },
  { id: 'frame', title: 'Frame', dock: 'bottom', Content: FramePanel },
  { id: 'queue', title: 'Render queue', dock: 'bottom', Content: QueuePanel },
  { id: 'memory', title: 'Memory', dock: 'bottom', Content: MemoryPanel },
  { id: 'timeline', title: 'Timeline', dock: 'bottom', Content: TimelinePanel },
];

export const panelStyles = [hierarchy, forms, explain, resources, frame, timeline];
