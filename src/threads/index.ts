// Shares a scene's large updates and culls with workers.

export { startThreads, type Threads, type ThreadsFallback, type ThreadsOptions, type ThreadsStats } from './threads.ts';
