---@meta
-- mizzle's script API, for the Lua language server. Nothing here runs.
-- Units are metres, seconds and radians, and Y is up. Screen space is pixels from the top left, with y down.
-- In a particle function or a texture function, a number or a vector may be a formula, which has the same type here.

---No table can stand in for it, not even one with the same fields.
---@class mizzle.Builtin
---@field private is_not_a_table true

---Three numbers. Operators work on each axis, and a lone number stands for all three.
---@class mizzle.Vec: mizzle.Builtin
---@field x number
---@field y number
---@field z number
---@operator add(mizzle.Value): mizzle.Vec
---@operator sub(mizzle.Value): mizzle.Vec
---@operator mul(mizzle.Value): mizzle.Vec
---@operator div(mizzle.Value): mizzle.Vec
---@operator mod(mizzle.Value): mizzle.Vec
---@operator pow(mizzle.Value): mizzle.Vec
---@operator unm: mizzle.Vec

---sRGB: `"#rrggbb"`, or a vector in 0..1.
---@alias mizzle.Color mizzle.Vec|string

---A number, a vector or a colour.
---@alias mizzle.Value number|mizzle.Vec|string

---Seconds, or a range of them as `{ min, max }`. `math.huge` lasts until the instance's end.
---@alias mizzle.Life number|number[]|{ min: number, max: number }

---@alias mizzle.Blend
---| "alpha" # covers what is behind
---| "add" # adds light, and is never lit
---| "multiply" # tints and darkens what is behind

---@alias mizzle.Space
---| "world" # metres
---| "screen" # pixels from the top left; z is ignored

---@alias mizzle.Facing
---| "camera" # square to the view
---| "upright" # turns to the camera about Y only
---| "ground" # flat, its width along X and its height along Z; depth-tested a little nearer, so as not to flicker

---What `texture` returns.
---@class mizzle.Texture: mizzle.Builtin

-- Effects

---@class mizzle.EffectOptions
---@field about? string One line for lists and the viewer.
---@field params? table<string, mizzle.ParamOptions|mizzle.Value|boolean> What can be tuned. A bare value is a default.
---@field state? table<string, any> What `fx.state` starts as. Traced functions can read its numbers and vectors.
---@field tick? number Seconds between updates: 1/60.
---@field duration? number Seconds until it ends. Without one it is endless.
---@field linger? number Seconds that it goes on once told to stop: 0.
---@field layer? number Higher layers are drawn later: 0.
---@field catch_up? number A skip runs only the ticks of its last so many seconds. Without it, all run.
---@field radius? number Promises to draw within so many metres of the origin or target, so it can be left out unseen.

---@class mizzle.ParamOptions
---@field default? mizzle.Value|boolean Its type is the param's. Only a choice may leave it out.
---@field min? number The least that a number may be.
---@field max? number The most that a number may be.
---@field choices? string[] Makes it a choice among these words.
---@field about? string What it does, and in which unit.

---@class mizzle.EmitterOptions
---@field rate? number|fun(fx: mizzle.Fx): number Births a second. A number is multiplied by `fx.intensity`.
---@field burst? number Births at the start.
---@field life? mizzle.Life How long each particle lives: 1.
---@field prewarm? boolean Start as if it had always been running.
---@field attrs? table<string, mizzle.Value> Defaults of the values that `fx:emit` sets and `p` reads.
---@field stagger? boolean Each instance starts at its own point between two births.
---@field layer? number Replaces the effect's.
---@field sort? boolean|"scene" Draw far to near: within the emitter, or among all such emitters in the layer.
---@field init? fun(p: mizzle.Particle, fx: mizzle.Fx) Traced. Sets every entry of `p.state`.
---@field update? fun(p: mizzle.Particle, fx: mizzle.Fx, dt: number) Traced. Changes `p.state` on each tick.
---@field history? number How many seconds back `p.state_at` can look.
---@field essential? boolean The host's quality setting does not thin it.

---Runs once, with formulas for numbers, and calls `line` and `quad`. Branch with `when`, not `if`.
---@alias mizzle.ParticleFunction fun(p: mizzle.Particle, fx: mizzle.Fx)

---@class mizzle.Effect
---@field emitter fun(self: mizzle.Effect, name: string, options: mizzle.EmitterOptions, draw: mizzle.ParticleFunction)
---@field init? fun(fx: mizzle.Fx) Runs once for each instance.
---@field update? fun(fx: mizzle.Fx, dt: number) Runs every `tick` seconds, whatever the frame rate.
---@field draw? fun(fx: mizzle.Fx) Runs once for each view and frame, and should change nothing.

---Declares the file's effect, which the file must return.
---@param options mizzle.EffectOptions
---@return mizzle.Effect
function effect(options) end

---The playing instance. Its fields cannot be set.
---@class mizzle.Fx
---@field state table<any, any> The instance's own table. Plain data in it survives a reload.
---@field params table<string, any> The params' current values.
---@field signals table<string, number> What the host reads for each signal: 0 if none sets it.
---@field intensity number How strong the host wants it: 1.
---@field time number Seconds since the start.
---@field ticks integer n during tick n, from 0. Not in traced functions.
---@field remaining number Seconds to the end, or `math.huge`, which in a traced function is 1e9.
---@field origin mizzle.Vec Where it is. For weather, that is where the player is.
---@field forward mizzle.Vec Which way it faces.
---@field up mizzle.Vec Its top, at right angles to `forward`.
---@field target mizzle.Vec What it aims at.
---@field past fun(seconds: number): mizzle.Past How it stood so long ago, up to 2 seconds.
---@field scale number How big the host wants it: 1. The script applies it.
---@field wind mizzle.Vec Metres a second.
---@field shift mizzle.Vec The sum of the host's origin shifts. Subtract it to store a position, and add it to use one.
---@field camera mizzle.Camera Only in `draw` and traced functions.
---@field screen mizzle.Vec The view's size in pixels. Only in `draw` and traced functions.
---@field sun mizzle.Vec A unit vector towards the sun, or the moon. Only where `camera` is.
---@field sunlight mizzle.Vec The colour of its light under a clear sky. Only where `camera` is.
---@field ambient mizzle.Vec The colour that lit primitives are multiplied by. Only where `camera` is.
---@field emit fun(self: mizzle.Fx, emitter: string, options?: mizzle.EmitOptions) Gives birth to particles.
---@field event fun(self: mizzle.Fx, name: string, data?: any, delay?: number) Sends plain data to the host.
---@field signal fun(self: mizzle.Fx, name: string, value: number) Sets a number that the host reads, until set again.
---@field stop fun(self: mizzle.Fx, child?: number) Ends the instance, or a child, after its `linger`.
---@field play fun(self: mizzle.Fx, effect: string, options?: mizzle.PlayOptions): number Starts a child.
---@field set fun(self: mizzle.Fx, child: number, options: mizzle.ChildOptions) Steers a child.

---@class mizzle.Past
---@field origin mizzle.Vec
---@field target mizzle.Vec
---@field forward mizzle.Vec
---@field up mizzle.Vec

---What is left out is the parent's.
---@class mizzle.ChildOptions
---@field pos? mizzle.Vec Its `fx.origin`.
---@field target? mizzle.Vec
---@field forward? mizzle.Vec
---@field up? mizzle.Vec
---@field scale? number
---@field intensity? number
---@field params? table<string, mizzle.Value|boolean>

---@class mizzle.PlayOptions: mizzle.ChildOptions
---@field delay? number Seconds until it starts.
---@field follow? boolean It keeps its place on the parent as that moves and turns.

---@class mizzle.Camera
---@field pos mizzle.Vec Where it is.
---@field focus mizzle.Vec The middle of the action.
---@field forward mizzle.Vec Which way it looks.
---@field right mizzle.Vec The picture's right, in the world.
---@field up mizzle.Vec The picture's up, in the world.
---@field velocity mizzle.Vec Metres a second, since the view's last frame.
---@field pixel fun(pos: mizzle.Vec): number How many metres a pixel covers at `pos`.
---@field scroll mizzle.Vec How far a 2D game has scrolled, in pixels.

---Any other field sets the attr of that name.
---@class mizzle.EmitOptions
---@field count? number How many: 1.
---@field pos? mizzle.Vec Their `p.origin`: `fx.origin`.
---@field life? mizzle.Life Replaces the emitter's.
---@field delay? number Seconds until they are born.
---@field [string] any

---One particle. Any other field is an attr of its emitter.
---@class mizzle.Particle
---@field age number Seconds since its birth.
---@field life number Seconds from its birth to its death.
---@field t number `age / life`, from 0 to 1.
---@field origin mizzle.Vec The `pos` given to `fx:emit`, or else `fx.origin` at its birth.
---@field drift mizzle.Vec How far the wind has carried the air since its birth.
---@field drift_at fun(age: number): mizzle.Vec What `drift` was at an earlier age.
---@field forward mizzle.Vec `fx.forward` at its birth.
---@field up mizzle.Vec `fx.up` at its birth.
---@field velocity mizzle.Vec How fast the instance was moving at its birth, in metres a second.
---@field index number 0, 1, 2 … in order of birth.
---@field state table<string, any> The numbers and vectors that the emitter's `init` and `update` set.
---@field state_at fun(age: number): table<string, any> What `state` was at an earlier age, within `history`.
---@field emit fun(self: mizzle.Particle, emitter: string, options?: mizzle.EmitOptions) In `update`: gives birth.
---@field event fun(self: mizzle.Particle, name: string, test?: number, pos?: mizzle.Vec) In `update`: tells the host.
---@field kill fun(self: mizzle.Particle, test?: number) In `update`: ends it, unless `test` is 0.
---@field [string] any

-- Drawing

---@class mizzle.Line
---@field from? mizzle.Vec Needed, unless it has `segments`.
---@field to? mizzle.Vec
---@field segments? integer Bends it. Its functions are given `s`, from 0 to 1.
---@field pos? fun(s: number): mizzle.Vec With `segments`, places each point.
---@field width? number|fun(s: number): number Metres. Not together with `pixels`.
---@field pixels? number|fun(s: number): number The width on screen: 1.
---@field glow? number|fun(s: number): number Multiplies its linear light, past white: 1.
---@field width_to? number The width at `to`, in the same unit.
---@field color? mizzle.Color|fun(s: number): mizzle.Color White.
---@field color_to? mizzle.Color The colour at `to`.
---@field alpha? number|fun(s: number): number 0..1: 1.
---@field alpha_to? number The alpha at `to`.
---@field before? mizzle.Vec The point before `from`, to mitre the joint.
---@field after? mizzle.Vec The point after `to`, to mitre the joint.
---@field texture? mizzle.Texture Its u runs along the line.
---@field frame? number The frame of a sheet, floored and wrapped.
---@field blend? mizzle.Blend
---@field space? mizzle.Space
---@field depth_test? boolean Whether scenery hides it: true.
---@field lit? boolean Whether it takes the host's ambient light: true in the world; on screen, only if set.
---@field fog? boolean Whether it takes the host's fog: true.
---@field soft? number Metres over which it fades into scenery.

---Draws a line, in `draw` or a particle function.
---@param fields mizzle.Line
function line(fields) end

---@class mizzle.Quad
---@field pos mizzle.Vec|fun(uv: mizzle.Vec): mizzle.Vec Where its pivot is; with `segments`, each corner.
---@field segments? integer|mizzle.Vec Bends it, in columns and rows. Its functions are given `uv`, from 0 to 1.
---@field size? number|mizzle.Vec Full width and height: 1.
---@field rotation? number Radians, anticlockwise as seen.
---@field facing? mizzle.Facing|mizzle.Vec A word, or the normal.
---@field up? mizzle.Vec Where the top of the picture points.
---@field pivot? mizzle.Vec From `vec2(0, 0)`, the picture's top left, to `vec2(1, 1)`: the centre.
---@field color? mizzle.Color|fun(uv: mizzle.Vec): mizzle.Color White.
---@field alpha? number|fun(uv: mizzle.Vec): number 0..1: 1.
---@field glow? number|fun(uv: mizzle.Vec): number Multiplies its linear light, past white: 1.
---@field texture? mizzle.Texture
---@field frame? number The frame of a sheet, floored and wrapped.
---@field uv? mizzle.Vec[]|{ min: mizzle.Vec, max: mizzle.Vec } The part of the frame to show, as two corners in 0..1.
---@field blend? mizzle.Blend
---@field space? mizzle.Space
---@field depth_test? boolean Whether scenery hides it: true.
---@field lit? boolean Whether it takes the host's ambient light: true in the world; on screen, only if set.
---@field fog? boolean Whether it takes the host's fog: true.
---@field soft? number Metres over which it fades into scenery.

---Draws a two-sided rectangle, in `draw` or a particle function.
---@param fields mizzle.Quad
function quad(fields) end

---@class mizzle.Fill
---@field color? mizzle.Color White.
---@field alpha? number 0..1: 1.
---@field texture? mizzle.Texture Stretched over the view, unless there is a `tile`.
---@field tile? number|mizzle.Vec Repeats the texture at this size in pixels.
---@field offset? mizzle.Vec Moves the texture, in pixels.
---@field frame? number The frame of a sheet, floored and wrapped.
---@field blend? mizzle.Blend
---@field space? mizzle.Space With `"world"` it is drawn among the world's primitives, by `layer`: `"screen"`.
---@field depth_test? boolean In the world, puts it behind all scenery, so that it covers the sky alone: false.
---@field lit? boolean Whether it takes the host's ambient light: false.

---Covers the view, in `draw` only. The flash limit holds fills to three flashes a second.
---@param fields mizzle.Fill
function fill(fields) end

---@class mizzle.TextureOptions
---@field columns? integer Cuts a sheet into frames, numbered from 0, row by row: 1.
---@field rows? integer 1.
---@field margin? integer Pixels to leave out all around the sheet: 0.
---@field spacing? integer Pixels to leave out between its frames: 0.
---@field key? mizzle.Color A colour to make transparent.
---@field filter? "linear"|"nearest"

---One pixel of a primitive.
---@class mizzle.Pixel
---@field uv mizzle.Vec Over the primitive, from 0 to 1 from its top left.
---@field screen mizzle.Vec In the view, in pixels.
---@field pos mizzle.Vec This point of the primitive.
---@field normal mizzle.Vec The primitive's.
---@field ray mizzle.Vec The unit direction from the eye.
---@field scene mizzle.Scene What lies behind it.

---@class mizzle.Scene
---@field pos mizzle.Vec Where the scenery is. The sky is 10 km away.
---@field normal mizzle.Vec Which way it faces.
---@field distance number Metres from the eye.
---@field sky number 1 where there is no scenery, and otherwise 0.
---@field color fun(offset?: mizzle.Vec): mizzle.Vec The host's picture, so many pixels away, if it gives one.

---Runs once, with formulas for numbers, and returns a colour and an alpha, which is 1 if left out.
---@alias mizzle.TextureFunction fun(px: mizzle.Pixel, fx: mizzle.Fx): mizzle.Color, number?

---Names an image; the same call gives the same texture. Or makes one of a function, at the top level or in a particle
---function.
---@param source string|mizzle.TextureFunction a path under assets/, or a function
---@param options? mizzle.TextureOptions
---@return mizzle.Texture
function texture(source, options) end

---Reads an image, in a texture function. It repeats outside 0..1.
---@param image mizzle.Texture
---@param uv mizzle.Vec
---@param frame? number
---@return mizzle.Vec color
---@return number alpha
function sample(image, uv, frame) end

-- Vectors

---A vector whose z is 0.
---@param x number
---@param y number
---@return mizzle.Vec
function vec2(x, y) end

---@param x number
---@param y number
---@param z number
---@return mizzle.Vec
function vec3(x, y, z) end

---A colour from three numbers in 0..255.
---@param r number
---@param g number
---@param b number
---@return mizzle.Vec
function rgb(r, g, b) end

---@param v mizzle.Value
---@return number
function length(v) end

---The same direction with length 1. Zero stays zero.
---@param v mizzle.Vec
---@return mizzle.Vec
function normalize(v) end

---@param a mizzle.Color
---@param b mizzle.Color
---@return number
function dot(a, b) end

---@param a mizzle.Vec
---@param b mizzle.Vec
---@return mizzle.Vec
function cross(a, b) end

---Turns `v` anticlockwise, as seen with `axis` pointing at you.
---@param v mizzle.Vec
---@param axis mizzle.Vec of any length
---@param angle number radians
---@return mizzle.Vec
function rotate(v, axis, angle) end

-- The world

---Folds a position into the box about `centre`. An axis whose size is 0 is left alone.
---@param pos mizzle.Value
---@param centre mizzle.Value
---@param size mizzle.Value
---@return any
function wrap(pos, centre, size) end

---The terrain's height under `pos`, or 0 if the host gives none.
---@param pos mizzle.Vec
---@return number
function ground(pos) end

---The height of the topmost surface at `pos`, roofs included.
---@param pos mizzle.Vec
---@return number
function cover(pos) end

-- Shaping. What returns `any` gives a vector if any argument is one, and otherwise a number.

---`a` at 0 and `b` at 1, and beyond them outside that range.
---@param a mizzle.Value
---@param b mizzle.Value
---@param t mizzle.Value
---@return any
function mix(a, b, t) end

---@param x mizzle.Value
---@param low mizzle.Value
---@param high mizzle.Value
---@return any
function clamp(x, low, high) end

---`x - math.floor(x)`.
---@generic T: number|mizzle.Vec
---@param x T
---@return T
function fract(x) end

---Eases from 0 at `from` to 1 at `to`, which may be the smaller.
---@param from mizzle.Value
---@param to mizzle.Value
---@param x mizzle.Value
---@return any
function smoothstep(from, to, x) end

---1 if `a < b`, and otherwise 0.
---@param a mizzle.Value
---@param b mizzle.Value
---@return any
function below(a, b) end

---1 if `a > b`, and otherwise 0.
---@param a mizzle.Value
---@param b mizzle.Value
---@return any
function above(a, b) end

---The `if` of formulas: `no` where `test` is 0 or false, and otherwise `yes`.
---@param test mizzle.Value|boolean
---@param yes mizzle.Value
---@param no mizzle.Value
---@return any
function when(test, yes, no) end

---Straight lines between keys, level before the first and after the last: `curve(p.t, { 0, a }, { 1, b })`.
---@param t number
---@param ... mizzle.Value[] `{ time, value }`, in order of time
---@return any
function curve(t, ...) end

-- Chance

---A real number from `low` to `high`, or from 0 to 1. Each axis of a vector is drawn apart.
---In a particle function each call has one value for that particle's whole life.
---@param low mizzle.Value
---@param high mizzle.Value
---@param name? string gives the same draw wherever it is used
---@return any
---@overload fun(name?: string): number
function random(low, high, name) end

---0..1, always the same for the same whole number.
---@generic T: number|mizzle.Vec
---@param n T
---@return T
function hash(n) end

---Smooth noise in -1..1.
---@param at number|mizzle.Vec
---@return number
function noise(at) end

---Smooth swirls, about 1 long, with no divergence: what they carry never bunches up.
---@param pos mizzle.Vec
---@return mizzle.Vec
function curl(pos) end

-- Lua's maths, which here takes vectors and formulas too.

---@class mizzle.Math
---@field pi number
---@field tau number
---@field e number
---@field phi number
---@field sqrt2 number
---@field huge number
---@field nan number
math = {}

---@generic T: number|mizzle.Vec
---@param x T
---@return T
function math.sin(x) end

---@generic T: number|mizzle.Vec
---@param x T
---@return T
function math.cos(x) end

---@generic T: number|mizzle.Vec
---@param x T
---@return T
function math.tan(x) end

---@generic T: number|mizzle.Vec
---@param x T
---@return T
function math.asin(x) end

---@generic T: number|mizzle.Vec
---@param x T
---@return T
function math.acos(x) end

---@generic T: number|mizzle.Vec
---@param x T
---@return T
function math.atan(x) end

---The angle from +x to the point (x, y).
---@param y mizzle.Value
---@param x mizzle.Value
---@return any
function math.atan2(y, x) end

---From degrees to radians.
---@generic T: number|mizzle.Vec
---@param x T
---@return T
function math.rad(x) end

---From radians to degrees.
---@generic T: number|mizzle.Vec
---@param x T
---@return T
function math.deg(x) end

---@generic T: number|mizzle.Vec
---@param x T
---@return T
function math.abs(x) end

----1, 0 or 1.
---@generic T: number|mizzle.Vec
---@param x T
---@return T
function math.sign(x) end

---@param x mizzle.Value
---@return any
function math.floor(x) end

---@param x mizzle.Value
---@return any
function math.ceil(x) end

---Halves go away from zero.
---@param x mizzle.Value
---@return any
function math.round(x) end

---@generic T: number|mizzle.Vec
---@param x T
---@return T
function math.sqrt(x) end

---@generic T: number|mizzle.Vec
---@param x T
---@return T
function math.exp(x) end

---@param x mizzle.Value
---@param base? mizzle.Value
---@return any
function math.log(x, base) end

---@param x mizzle.Value
---@param power mizzle.Value
---@return any
function math.pow(x, power) end

---@param x mizzle.Value
---@param ... mizzle.Value
---@return any
function math.min(x, ...) end

---@param x mizzle.Value
---@param ... mizzle.Value
---@return any
function math.max(x, ...) end

---@param x mizzle.Value
---@param low mizzle.Value
---@param high mizzle.Value
---@return any
function math.clamp(x, low, high) end

---The same as `mix`.
---@param a mizzle.Value
---@param b mizzle.Value
---@param t mizzle.Value
---@return any
function math.lerp(a, b, t) end

---A whole number from `low` to `high` or from 1 to `low`; with no arguments, a real one in 0..1.
---@param low? number
---@param high? number
---@return integer
---@overload fun(): number
function math.random(low, high) end

-- The rest take plain numbers only.

---Plain numbers only.
---@param x number
---@return number
function math.sinh(x) end

---Plain numbers only.
---@param x number
---@return number
function math.cosh(x) end

---Plain numbers only.
---@param x number
---@return number
function math.tanh(x) end

---Plain numbers only.
---@param x number
---@return number
function math.log10(x) end

---Plain numbers only. `%` takes formulas.
---@param x number
---@param y number
---@return number
function math.fmod(x, y) end

---Plain numbers only.
---@param x number
---@return integer whole
---@return number fraction
function math.modf(x) end

---Plain numbers only.
---@param x number
---@return number mantissa
---@return integer exponent
function math.frexp(x) end

---Plain numbers only.
---@param mantissa number
---@param exponent number
---@return number
function math.ldexp(mantissa, exponent) end

---Plain numbers only.
---@param x number
---@param from_low number
---@param from_high number
---@param to_low number
---@param to_high number
---@return number
function math.map(x, from_low, from_high, to_low, to_high) end

---Plain numbers only. `noise` takes formulas.
---@param x number
---@param y? number
---@param z? number
---@return number
function math.noise(x, y, z) end

---Plain numbers only.
---@param x number
---@return boolean
function math.isnan(x) end

---Plain numbers only.
---@param x number
---@return boolean
function math.isinf(x) end

---Plain numbers only.
---@param x number
---@return boolean
function math.isfinite(x) end

---Does nothing: random numbers follow the instance's seed.
---@param seed? number
function math.randomseed(seed) end
