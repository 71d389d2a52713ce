export { startThreads, type Threads, type ThreadsFallback, type ThreadsOptions, type ThreadsStats } from './threads.ts';
