export { type InstanceSet, type InstanceSetOptions, instanceSetsOf } from './instance-set.ts';
export { createPool, type Pool, type PoolOptions } from './pool.ts';
export { type TriggerEvent, type TriggerTracker, trackTriggers } from './trigger-tracker.ts';
