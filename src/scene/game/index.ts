// Scripts, physics, triggers, pools and instance sets.

export type { Trigger, TriggerOptions } from '../../graph/components/trigger.ts';
export { type InstanceSet, type InstanceSetOptions, instanceSetsOf } from './instance-set.ts';
export {
  type BodyPose,
  type PhysicsEngine,
  type PhysicsProxy,
  type PhysicsProxyOptions,
  type PhysicsProxyStore,
  physicsProxiesOf,
} from './physics.ts';
export { createPool, type Pool, type PoolOptions } from './pool.ts';
export {
  type Script,
  type ScriptContext,
  type ScriptStore,
  type Scripts,
  type ScriptsOptions,
  scriptsOf,
} from './scripts.ts';
export { type TriggerEvent, type TriggerTracker, trackTriggers } from './trigger-tracker.ts';
export { queryTrigger, triggersOf } from './triggers.ts';
