declare module '*.css?raw' {
  const text: string;
  export default text;
}

declare module '@lucide/icons/icons/*' {
  const icon: import('@lucide/icons').LucideIconData;
  export default icon;
}

declare module '*.webp' {
  const url: string;
  export default url;
}
