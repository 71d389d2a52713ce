export function field(job: usize, word: u32): u32 {
  return load<u32>(job + word * 4);
}
