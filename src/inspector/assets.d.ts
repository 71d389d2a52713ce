declare module '*.css?raw' {
  const text: string;
  export default text;
}

declare module '@lucide/icons/icons/*' {
  const icon: import('@lucide/icons').LucideIconData;
  export default icon;
}
