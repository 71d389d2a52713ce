export { startThreads, type ThreadOptions, type ThreadStats, type Threads, type ThreadsFallback } from './threads.ts';
