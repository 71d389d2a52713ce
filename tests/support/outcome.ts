/** The code of a call's refusal, or whatever else came of it. */
export async function outcomeOf(call) {
  try {
    await call();
    return 'returned';
  } catch (error) {
    return error.name === 'HelioError' ? error.code : String(error);
  }
}
