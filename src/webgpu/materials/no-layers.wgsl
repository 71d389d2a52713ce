// In the stead of layers.wgsl, for a material with no sheen, clearcoat or transmission.

alias Layers = bool;

fn addLayers(finish: ptr<function, Finish>, pixel: Varyings, shapeNormal: vec3f, front: bool) {}
fn layeredReflection(finish: Finish, toLight: vec3f) -> vec3f { return reflected(finish, toLight); }
fn layeredAmbient(finish: Finish, fromEye: vec3f) -> vec3f { return ambientLight(finish, fromEye); }
fn glowShare(finish: Finish) -> f32 { return 1; }
fn opacityOf(finish: Finish) -> f32 { return 1; }
