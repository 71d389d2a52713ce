import hierarchy from './hierarchy/hierarchy.css?raw';
import { HierarchyPanel } from './hierarchy/hierarchy-panel.tsx';
import type { Panel } from './state/panels.ts';

export const PANELS: Panel[] = [{ id: 'hierarchy', title: 'Hierarchy', dock: 'left', Content: HierarchyPanel }];

export const panelStyles = [hierarchy];
