// React comes as CommonJS, which a page can only import once it is bundled.
import { mergeConfig } from 'vite';
import config from '../vite.config.ts';

const include = ['@react-three/fiber', 'react', 'react/jsx-dev-runtime', 'react-dom/client', 'three'];

export default mergeConfig(config, { optimizeDeps: { include } });
