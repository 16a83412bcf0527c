# The globals that the game gives to scripts. The type check covers their use.
base: luau
globals:
  game: { any: true }
  vector: { any: true }
  vec: { args: [{ type: number }, { type: number }] }
  require: { args: [{ type: string }] }
  test: { args: [{ type: string }, { type: function }] }
  assert: { args: [{ type: any }, { type: any, required: false }] }
