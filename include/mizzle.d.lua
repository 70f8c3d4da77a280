---@meta
-- mizzle's script API, for the Lua language server. Nothing here runs.
-- Units are metres, seconds and radians, and Y is up. Screen space is pixels from the top left, with y down.
-- In a particle function or a texture function, a number or a vector may be a formula, which has the same type here.

---A value that only mizzle can create. A table cannot be used in its place, even one with the same fields.
---@class mizzle.Builtin
---@field private is_not_a_table true

---A `vec3` or a `vec2`. Operators work on each component, and a number operand is used for each.
---@class mizzle.Vec: mizzle.Builtin
---@field x number
---@field y number
---@field z number 0 for a `vec2`.
---@operator add(mizzle.Value): mizzle.Vec
---@operator sub(mizzle.Value): mizzle.Vec
---@operator mul(mizzle.Value): mizzle.Vec
---@operator div(mizzle.Value): mizzle.Vec
---@operator mod(mizzle.Value): mizzle.Vec
---@operator pow(mizzle.Value): mizzle.Vec
---@operator unm: mizzle.Vec

---An sRGB colour: either `"#rrggbb"` or a vector with components in 0..1.
---@alias mizzle.Color mizzle.Vec|string

---A number, a vector or a colour.
---@alias mizzle.Value number|mizzle.Vec|string

---A lifetime in seconds, or a random range as `{ min, max }`. With `math.huge`, particles live until the instance ends.
---@alias mizzle.Life number|number[]|{ min: number, max: number }

---@alias mizzle.Blend
---| "alpha" # covers what is behind
---| "add" # adds light, and is never lit
---| "multiply" # tints and darkens what is behind

---@alias mizzle.Space
---| "world" # metres
---| "screen" # pixels from the top left; z is ignored

---@alias mizzle.Facing
---| "camera" # faces the camera
---| "upright" # turns towards the camera, but stays vertical
---| "ground" # lies level, with its width along X and its height along Z, and has a depth bias to stop z-fighting

---What `texture` returns.
---@class mizzle.Texture: mizzle.Builtin

-- Effects

---@class mizzle.EffectOptions
---@field about? string A one-line description, shown in lists and the viewer.
---@field params? table<string, mizzle.ParamOptions|mizzle.Value|boolean> Tunable values. A bare value is the default.
---@field state? table<string, any> The initial `fx.state`. Traced functions can read its numbers, vectors and booleans.
---@field tick? number Seconds between calls of `update`. Default: 1/60.
---@field duration? number Seconds until the instance ends. Without it, the effect is endless.
---@field linger? number Seconds for which the instance keeps going after it is stopped. Default: 0.
---@field layer? number Higher layers are drawn later. Default: 0.
---@field catch_up? number When the host skips ahead, only the last `catch_up` seconds of ticks run. Default: all run.
---@field radius? number Enables culling: the effect must draw within this many metres of its origin or target.
---@field follows_weather? boolean Whether it shares the weather's origin and clock, and has a copy in each zone.

---@class mizzle.ParamOptions
---@field default? mizzle.Value|boolean Also sets the param's type. It is required unless there are `choices`.
---@field min? number The lowest value allowed for a number.
---@field max? number The highest value allowed for a number.
---@field choices? string[] Makes the param a choice among these strings.
---@field about? string A description of what the param does, with its unit.

---@class mizzle.EmitterOptions
---@field rate? number|fun(fx: mizzle.Fx): number Spawns a second. A number is multiplied by `fx.intensity`.
---@field burst? number How many particles spawn at once when the instance starts.
---@field life? mizzle.Life How long each particle lives, in seconds. Default: 1.
---@field prewarm? boolean Starts as if the emitter had already been running for one particle lifetime.
---@field attrs? table<string, mizzle.Value|boolean> Custom attributes of `p`, with defaults. `fx:emit` sets them.
---@field stagger? boolean Starts each instance at a different point between two spawns, to keep them out of step.
---@field layer? number Overrides the effect's `layer`.
---@field sort? boolean|"scene" Draws far to near: within the emitter, or across all `"scene"` emitters in the layer.
---@field init? fun(p: mizzle.Particle, fx: mizzle.Fx) Traced. Sets every entry of `p.state` when the particle spawns.
---@field update? fun(p: mizzle.Particle, fx: mizzle.Fx, dt: number) Traced. Changes `p.state` on each tick.
---@field history? number How many seconds back `p.state_at` can look.
---@field essential? boolean Stops the host's quality setting from reducing this emitter's particles.

---Draws one particle with `line` and `quad`. It is traced: it runs once, with formulas in place of numbers.
---It can branch on a formula or index an array by one, but cannot use one as a loop's bound or in a string.
---@alias mizzle.ParticleFunction fun(p: mizzle.Particle, fx: mizzle.Fx)

---@class mizzle.Effect
---@field emitter fun(self: mizzle.Effect, name: string, options: mizzle.EmitterOptions, draw: mizzle.ParticleFunction)
---@field init? fun(fx: mizzle.Fx) Runs once, when an instance starts.
---@field update? fun(fx: mizzle.Fx, dt: number) Runs every `tick` seconds at any frame rate, until the instance ends.
---@field draw? fun(fx: mizzle.Fx) Runs once for each view in each frame. It should not change any state.
---@field environment? fun(fx: mizzle.Fx): mizzle.Environment Makes the effect a sky, which tells the host its light.

---@class mizzle.Environment
---@field sun? mizzle.Vec The direction towards the sun, or at night the moon.
---@field sunlight? mizzle.Color The colour of its light, as the weather leaves it.
---@field ambient? mizzle.Color The colour of the light in the shade.
---@field fog_color? mizzle.Color What distant things fade into.
---@field fog_density? number How much of a thing the fog hides for each metre. Default: 0.
---@field clear_sunlight? mizzle.Color The sunlight under a clear sky, which scripts read. Default: `sunlight`.
---@field clear_ambient? mizzle.Color The same for the ambient light. Default: `ambient`.

---Declares the file's effect, which the file must return.
---@param options mizzle.EffectOptions
---@return mizzle.Effect
function effect(options) end

---The playing instance of an effect. You cannot assign to its fields.
---@class mizzle.Fx
---@field state table<any, any> The instance's own table. Plain data in it survives a reload.
---@field params table<string, any> The params' current values.
---@field signals table<string, number> Each signal's value as the host reads it, or 0 if no instance sets it.
---@field intensity number How strong the host wants the effect to be. Default: 1.
---@field time number Seconds since the instance started.
---@field ticks integer The number of the current tick, counting from 0. Not available in traced functions.
---@field remaining number Seconds until the instance ends. If endless: `math.huge`, or 1e9 in a traced function.
---@field origin mizzle.Vec The instance's position. For a weather, this is the player's position.
---@field forward mizzle.Vec The direction that the instance faces.
---@field up mizzle.Vec The instance's up direction, at right angles to `forward`.
---@field right mizzle.Vec The instance's right. It points the other way when the host's transform is a mirror.
---@field target mizzle.Vec The position that the instance aims at.
---@field past fun(seconds: number): mizzle.Past The instance's pose that many seconds ago, up to 2.
---@field scale number How large the host wants the effect to be. The script must apply it. Default: 1.
---@field wind mizzle.Vec The wind's velocity, in metres a second. Indoors there is none, except for weather.
---@field shape mizzle.Model The triangles that the host gave the instance, for `point_on`. By default, its origin.
---@field has_ground boolean Whether the host has given the ground, as a height field or as triangles.
---@field has_scenery boolean Whether the host has given solid triangles, so that `cover` knows all that stands.
---@field has_water boolean Whether the host has given any water.
---@field shift mizzle.Vec The sum of the host's origin shifts. Subtract it to store a position, and add it to use one.
---@field hour number The world's hour, from 0 up to 24.
---@field day integer How many midnights have passed.
---@field world_time number Seconds on the world's clock. They pass even while the hour is held.
---@field is_synchronized boolean Whether the instance runs on the world's clock, so that other players see it too.
---@field has_sky boolean Whether an effect with an `environment` is showing.
---@field zone mizzle.Zone The zone whose weather the instance belongs to.
---@field quality number The player's setting, from 0 to 1.
---@field detail number From 1 while the instance is large on the screen, towards 0 as it gets smaller.
---@field flash_scale number The player's setting for flashes, from 1 (as written) to 0 (none). Fills get it unasked.
---@field camera mizzle.Camera Only in `draw` and traced functions.
---@field screen mizzle.Vec The view's size in pixels, as a `vec2`. Only in `draw` and traced functions.
---@field sun mizzle.Vec A unit vector towards the sun or the moon. Only in `draw` and traced functions.
---@field sunlight mizzle.Vec The sun's or moon's colour under a clear sky. Only in `draw` and traced functions.
---@field ambient mizzle.Vec The colour that lit primitives are multiplied by. Only in `draw` and traced functions.
---@field emit fun(self: mizzle.Fx, emitter: string, options?: mizzle.EmitOptions) Spawns particles.
---@field event fun(self: mizzle.Fx, name: string, data?: any, delay?: number) Sends the host a one-off message.
---@field signal fun(self: mizzle.Fx, name: string, value: number) Publishes a number for the host to read.
---@field after fun(self: mizzle.Fx, seconds: number, callback: fun(fx: mizzle.Fx)) Runs a function once, later.
---@field stop fun(self: mizzle.Fx, id?: number) Ends the instance or a child after its `linger`, or a sound at once.
---@field play fun(self: mizzle.Fx, effect: string, options?: mizzle.PlayOptions): number Starts a child effect.
---@field sound fun(self: mizzle.Fx, path: string, options?: mizzle.SoundOptions): number Plays a file in `assets/`.
---@field set fun(self: mizzle.Fx, id: number, options: mizzle.SetOptions) Changes a child's or a sound's options.

---@class mizzle.Zone
---@field pos mizzle.Vec Its middle, at the height of the instance's origin.
---@field radius number Metres, of a circle around it. It is 0 for an instance that belongs to no zone.
---@field signals table<string, number> The signals inside it, wherever the player is. Not in traced functions.

---@class mizzle.Past
---@field origin mizzle.Vec
---@field target mizzle.Vec
---@field forward mizzle.Vec
---@field up mizzle.Vec

---Options for a child effect. The child takes its position, directions, scale and intensity from the parent by default.
---@class mizzle.ChildOptions
---@field pos? mizzle.Vec The child's `fx.origin`.
---@field target? mizzle.Vec
---@field forward? mizzle.Vec
---@field up? mizzle.Vec
---@field scale? number
---@field intensity? number
---@field params? table<string, mizzle.Value|boolean>

---@class mizzle.PlayOptions: mizzle.ChildOptions
---@field delay? number Seconds until the child starts.
---@field follow? boolean Attaches the child, so that it moves and turns with the parent.

---What `fx:set` can change while a sound plays. A number outside its range is clamped.
---@class mizzle.SoundSettings
---@field pos? mizzle.Vec Where it comes from. Without `pos` or `follow`, it is equally loud everywhere.
---@field volume? number From 0 to 4. Default: 1.
---@field pitch? number Its playback speed, from 0.05 to 16: 2 is an octave higher. Default: 1.
---@field muffle? number From 0 for clear to 1 for dull, as if heard through a wall. Default: 0.
---@field range? number Metres within which it is at full volume. At twice that distance it is at half. Default: 8.

---Options for `fx:sound`, which plays an Ogg Vorbis or WAV file and returns an id for `fx:set` and `fx:stop`.
---@class mizzle.SoundOptions: mizzle.SoundSettings
---@field delay? number Seconds until it starts.
---@field loop? boolean Repeats it until it is stopped or the instance ends. Default: false.
---@field follow? boolean Moves it with the instance, starting from `pos` or else `fx.origin`. Default: false.

---@alias mizzle.SetOptions mizzle.ChildOptions|mizzle.SoundSettings

---@class mizzle.Camera
---@field pos mizzle.Vec The camera's position.
---@field focus mizzle.Vec The view's point of interest, usually the player.
---@field forward mizzle.Vec The direction that the camera looks in.
---@field right mizzle.Vec The world direction that points to the right on screen.
---@field up mizzle.Vec The world direction that points up on screen.
---@field velocity mizzle.Vec The camera's velocity since the view's last frame, in metres a second.
---@field pixel fun(pos: mizzle.Vec): number How many metres a pixel covers at `pos`.
---@field scroll mizzle.Vec How far a 2D game has scrolled, in pixels, as a `vec2`.

---Any other field sets the attr of that name.
---@class mizzle.EmitOptions
---@field count? number How many particles to spawn. Default: 1.
---@field pos? mizzle.Vec Where they spawn, which becomes their `p.origin`. Default: `fx.origin`.
---@field life? mizzle.Life Overrides the emitter's `life`.
---@field delay? number Seconds until they spawn.
---@field [string] any

---It fails if it is false or 0.
---@alias mizzle.Test boolean|number

---@alias mizzle.ParticleEvent fun(self: mizzle.Particle, name: string, test?: mizzle.Test|mizzle.Vec, pos?: mizzle.Vec)

---@class mizzle.ParticleSoundOptions
---@field pos? mizzle.Vec Where it comes from. Default: the particle's position in `p.state`, or else `p.origin`.
---@field volume? number Default: 1.
---@field pitch? number Its playback speed: 2 is an octave higher. Default: 1.

---One particle. Any other field is an attr of its emitter. An attr cannot have the name of a field listed here.
---@class mizzle.Particle
---@field age number Seconds since it spawned.
---@field life number Its whole lifetime, in seconds.
---@field t number `age / life`, from 0 to 1.
---@field origin mizzle.Vec The `pos` given to `fx:emit`, or else `fx.origin` when it spawned.
---@field drift mizzle.Vec How far the wind has carried the air since the particle spawned.
---@field drift_at fun(age: number): mizzle.Vec What `drift` was at an earlier age.
---@field forward mizzle.Vec `fx.forward` when the particle spawned.
---@field up mizzle.Vec `fx.up` when the particle spawned.
---@field velocity mizzle.Vec The instance's velocity when the particle spawned, in metres a second.
---@field index number Its serial number in the emitter, counting from 0 in the order of spawning.
---@field state table<string, any> The numbers, vectors and booleans that the emitter's `init` and `update` set.
---@field state_at fun(age: number): table<string, any> What `state` was at an earlier age, within `history`.
---@field emit fun(self: mizzle.Particle, emitter: string, options?: mizzle.EmitOptions) In `update`: spawns more.
---@field event mizzle.ParticleEvent In `update`: `p:event(name, pos)` sends an event. A test may come before `pos`.
---@field sound fun(self: mizzle.Particle, path: string, options?: mizzle.ParticleSoundOptions) In `update`: plays it.
---@field kill fun(self: mizzle.Particle, test?: mizzle.Test) In `update`: removes it, unless `test` is false or 0.
---@field [string] any

-- Drawing

---@class mizzle.Line
---@field from? mizzle.Vec Where the line starts. `from` and `to` are required unless it has `segments`.
---@field to? mizzle.Vec
---@field segments? integer Makes the line a ribbon. Fields that are functions get `s`, from 0 to 1 along it.
---@field pos? fun(s: number): mizzle.Vec With `segments`, returns the position of each point.
---@field width? number|fun(s: number): number The width in metres. It cannot be used together with `pixels`.
---@field pixels? number|fun(s: number): number The width on screen, in pixels. Default: 1.
---@field glow? number|fun(s: number): number Multiplies the colour in linear light, for HDR. Default: 1.
---@field width_to? number The width at `to`, in the same unit as `width` or `pixels`.
---@field color? mizzle.Color|fun(s: number): mizzle.Color Default: white.
---@field color_to? mizzle.Color The colour at `to`.
---@field alpha? number|fun(s: number): number The opacity, in 0..1. Default: 1.
---@field alpha_to? number The alpha at `to`.
---@field before? mizzle.Vec The point before `from`, to mitre the joint.
---@field after? mizzle.Vec The point after `to`, to mitre the joint.
---@field texture? mizzle.Texture The texture's horizontal axis runs along the line.
---@field frame? number The frame of a sprite sheet. It is rounded down, and wraps round after the last.
---@field blend? mizzle.Blend
---@field space? mizzle.Space
---@field depth_test? boolean Whether scenery in front hides it. Default: true.
---@field lit? boolean Whether the host's ambient light tints it. Default: true in world space, false in screen space.
---@field fog? boolean Whether the host's fog affects it. Default: true.
---@field soft? number Fades it out over this many metres as it nears the scenery behind it.

---Draws a line, in `draw` or a particle function.
---@param fields mizzle.Line
function line(fields) end

---@class mizzle.Quad
---@field pos mizzle.Vec|fun(uv: mizzle.Vec): mizzle.Vec The position of its pivot or, with `segments`, of each vertex.
---@field segments? integer|mizzle.Vec Makes it a grid of columns and rows. Fields that are functions get `uv`, in 0..1.
---@field size? number|mizzle.Vec The full width and height. Default: 1.
---@field rotation? number Radians, anticlockwise as seen from the front.
---@field facing? mizzle.Facing|mizzle.Vec One of the named facings, or the quad's normal.
---@field up? mizzle.Vec The direction in which the top of the texture should point.
---@field pivot? mizzle.Vec The point placed at `pos`, from `vec2(0, 0)` at top left to `vec2(1, 1)`. Default: centre.
---@field color? mizzle.Color|fun(uv: mizzle.Vec): mizzle.Color Default: white.
---@field alpha? number|fun(uv: mizzle.Vec): number The opacity, in 0..1. Default: 1.
---@field glow? number|fun(uv: mizzle.Vec): number Multiplies the colour in linear light, for HDR. Default: 1.
---@field texture? mizzle.Texture
---@field frame? number The frame of a sprite sheet. It is rounded down, and wraps round after the last.
---@field uv? mizzle.Vec[]|{ min: mizzle.Vec, max: mizzle.Vec } The part of the frame to show, as two corners in 0..1.
---@field blend? mizzle.Blend
---@field space? mizzle.Space
---@field depth_test? boolean Whether scenery in front hides it. Default: true.
---@field lit? boolean Whether the host's ambient light tints it. Default: true in world space, false in screen space.
---@field fog? boolean Whether the host's fog affects it. Default: true.
---@field soft? number Fades it out over this many metres as it nears the scenery behind it.

---Draws a two-sided rectangle, in `draw` or a particle function.
---@param fields mizzle.Quad
function quad(fields) end

---@class mizzle.Fill
---@field color? mizzle.Color Default: white.
---@field alpha? number The opacity, in 0..1. Default: 1.
---@field texture? mizzle.Texture Stretched over the view, unless there is a `tile`.
---@field tile? number|mizzle.Vec Repeats the texture at this size in pixels.
---@field offset? mizzle.Vec Moves the texture, in pixels.
---@field frame? number The frame of a sprite sheet. It is rounded down, and wraps round after the last.
---@field blend? mizzle.Blend
---@field space? mizzle.Space With `"world"`, it is drawn among world primitives, by `layer`. Default: `"screen"`.
---@field depth_test? boolean In world space, puts it behind all scenery, so it covers only the sky. Default: false.
---@field lit? boolean Whether the host's ambient light tints it. Default: false.
---@field layer? number Where it comes in the order of drawing. Default: the effect's.

---Covers the whole view. Call it only in `draw`.
---@param fields mizzle.Fill
function fill(fields) end

---@class mizzle.Light
---@field pos mizzle.Vec
---@field color? mizzle.Color Default: white.
---@field strength? number About 2 for a campfire. Default: 1.
---@field radius? number The distance in metres at which it has faded to nothing. Default: 5.
---@field alpha? number Multiplies `strength`, in 0..1. Default: 1.
---@field fog? boolean Whether fog and haze hide it. Default: true.

---Lights the scenery, and the particles and meshes that are `lit`. Call it in `draw` or in a particle function.
---@param fields mizzle.Light
function light(fields) end

---@class mizzle.Model

---@class mizzle.ModelParts
---@field vertices mizzle.Vec[]
---@field triangles? integer[] Three vertices' numbers for each, anticlockwise from outside. Default: every three.
---@field normals? mizzle.Vec[] One for each vertex. Default: each triangle is flat.
---@field colors? mizzle.Color[] One for each vertex. Default: white.
---@field uvs? mizzle.Vec[] One for each vertex.
---@field smooth? boolean Works out `normals` that blend across shared vertices. Default: false.

---Names a glTF file in `assets/`, or, at the top level, makes a model of triangles.
---@param source string|mizzle.ModelParts
---@return mizzle.Model
function model(source) end

---A random point on a surface, evenly by area: in a model's own coordinates, or in the world for `fx.shape`.
---@param surface mizzle.Model
---@return mizzle.Vec pos
---@return mizzle.Vec normal
function point_on(surface) end

---@class mizzle.Mesh
---@field model mizzle.Model
---@field pos mizzle.Vec Where the model's origin is.
---@field size? number|mizzle.Vec Scales it, along its own axes if it is a vector. Default: 1.
---@field forward? mizzle.Vec Where its +Z points. Default: `vec3(0, 0, 1)`.
---@field up? mizzle.Vec Where its +Y points, as nearly as it can. Default: `vec3(0, 1, 0)`.
---@field color? mizzle.Color Multiplies the model's. Default: white.
---@field alpha? number A solid is cut away where its alpha is below a half. Default: 1.
---@field texture? mizzle.Texture Replaces the model's.
---@field frame? number The frame of a sprite sheet.
---@field blend? mizzle.Blend|"solid" Default: `"solid"`.
---@field glow? number Multiplies its colour in linear light.
---@field soft? number Metres over which it fades into the scenery, unless it is solid.
---@field depth_test? boolean Whether the scenery hides it, as it always does a solid. Default: true.
---@field lit? boolean Whether it is shaded. Default: true.
---@field fog? boolean Whether it fades into fog and haze. Default: true.

---Draws a model. Call it in `draw` or in a particle function.
---@param fields mizzle.Mesh
function mesh(fields) end

---@class mizzle.Haze
---@field color? mizzle.Color Default: black.
---@field density number For each metre, at `floor` and below.
---@field start? number Metres from the camera that are clear. Default: 0.
---@field floor? number The height above which it thins. Default: 0.
---@field thinning? number The density is divided by 1 plus this times the metres above `floor`. Default: 0.
---@field ease? number From 0 to 1: how much thin haze is held back, by squaring it. Default: 0.

---Fades every primitive that has `fog` into a haze, for this frame. Call it only in `draw`.
---It leaves the scenery alone.
---@param fields mizzle.Haze
function haze(fields) end

---@class mizzle.TextureOptions
---@field columns? integer The columns of a sprite sheet. Frames are numbered from 0, row by row. Default: 1.
---@field rows? integer The rows of a sprite sheet. Default: 1.
---@field margin? integer Pixels to ignore around the edge of the sheet. Default: 0.
---@field spacing? integer Pixels to ignore between the sheet's frames. Default: 0.
---@field key? mizzle.Color A colour to make transparent.
---@field filter? "linear"|"nearest"
---@field shared? boolean Whether the name is that of another effect's cached texture, and not a path.

---Options that make a texture function a cached texture, which `sample` reads.
---@class mizzle.CacheOptions
---@field size mizzle.Vec Its width and height in pixels, as a `vec2`.
---@field every? number The least seconds between two drawings. Default: 0.
---@field share? string A name by which other effects can read it.

---One pixel of a primitive.
---@class mizzle.Pixel
---@field uv mizzle.Vec The texture coordinates: a `vec2` from 0 to 1 across the primitive, starting at its top left.
---@field screen mizzle.Vec The pixel's position in the view, in pixels, as a `vec2`.
---@field pos mizzle.Vec The position of this point on the primitive.
---@field normal mizzle.Vec The primitive's normal at this point.
---@field ray mizzle.Vec The unit direction from the camera through the pixel.
---@field scene mizzle.Scene The scenery behind the pixel.

---@class mizzle.Scene
---@field pos mizzle.Vec The position of the scenery. The sky counts as 10 km away.
---@field normal mizzle.Vec The direction that its surface faces.
---@field distance number Its distance from the camera, in metres.
---@field sky number 1 where there is no scenery, and otherwise 0. An `if` counts that 0 as false.
---@field color fun(offset?: mizzle.Vec): mizzle.Vec The scene colour, `offset` pixels away, if the host supplies it.
---@field has_effects number 1 if `color` has the effects drawn earlier, or else 0. An `if` counts that 0 as false.

---Returns a pixel's colour and its alpha, which is 1 if left out. It is traced: it runs once, with formulas in place of
---numbers.
---@alias mizzle.TextureFunction fun(px: mizzle.Pixel, fx: mizzle.Fx): mizzle.Color, number?

---Given a path, returns a texture for that image. The same arguments always give the same texture.
---Given a function, makes a procedural texture. Do that at the top level or in a particle function.
---@param source string|mizzle.TextureFunction a path under assets/, or a function
---@param options? mizzle.TextureOptions|mizzle.CacheOptions
---@return mizzle.Texture
function texture(source, options) end

---Reads an image's colour and alpha at `uv`, in a texture function. The image repeats outside 0..1.
---@param image mizzle.Texture
---@param uv mizzle.Vec
---@param frame? number
---@return mizzle.Vec color
---@return number alpha
function sample(image, uv, frame) end

-- Vectors

---A two-dimensional vector. It stays one with numbers and other `vec2`s. With a `vec3`, its z is 0.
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

---`v` scaled to length 1. A zero vector stays zero.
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

---Moves `pos` by whole multiples of `size` into the box around `centre`. An axis whose size is 0 is left unchanged.
---@param pos mizzle.Value
---@param centre mizzle.Value
---@param size mizzle.Value
---@return any
function wrap(pos, centre, size) end

---The terrain's height under `pos`, or 0 if the host gives none.
---@param pos mizzle.Vec
---@return number
function ground(pos) end

---The height of the topmost surface at `pos`, roofs and water included.
---@param pos mizzle.Vec
---@return number
function cover(pos) end

---The height of the nearest solid surface at or under `pos`: the deck of a bridge, or an upper floor.
---@param pos mizzle.Vec
---@return number
function surface_below(pos) end

---The height of the water at `pos`. Where there is none, it is below the ground.
---@param pos mizzle.Vec
---@return number
function water_level(pos) end

---0 in the open, 1 in a closed room, and between under an awning or in a doorway.
---@param pos mizzle.Vec
---@return number
function indoors(pos) end

---How much of the weather at a position is this instance's, from 0 to 1. It is always 1 if the instance is no weather.
---@param pos mizzle.Vec
---@return number
function in_zone(pos) end

---Finds where a segment first meets the scenery. Call it in a callback, or in an emitter's `init` or `update`.
---@param from mizzle.Vec
---@param to mizzle.Vec
---@return boolean hit
---@return mizzle.Vec pos where it hit, or else `to`
---@return mizzle.Vec normal of the surface, on the side of `from`; zero if it did not hit
function raycast(from, to) end

-- Interpolation and tests. A result of type `any` is a vector if any argument is one, and otherwise a number.

---Blends linearly from `a` to `b` as `t` goes from 0 to 1. `t` is not clamped.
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

---Goes smoothly from 0 to 1 as `x` goes from `from` to `to`. To fade out, make `from` greater than `to`.
---@param from mizzle.Value
---@param to mizzle.Value
---@param x mizzle.Value
---@return any
function smoothstep(from, to, x) end

---1 if `a < b`, and otherwise 0, to multiply by. To branch, write `a < b`.
---@param a mizzle.Value
---@param b mizzle.Value
---@return any
function below(a, b) end

---1 if `a > b`, and otherwise 0, to multiply by. To branch, write `a > b`.
---@param a mizzle.Value
---@param b mizzle.Value
---@return any
function above(a, b) end

---`no` where `test` is 0 or false, and otherwise `yes`. A vector as `test` chooses each component separately.
---@param test mizzle.Value|boolean
---@param yes mizzle.Value
---@param no mizzle.Value
---@return any
function when(test, yes, no) end

---Interpolates linearly between keys, as in `curve(p.t, { 0, a }, { 1, b })`. It is constant before the first key and
---after the last.
---@param t number
---@param ... mizzle.Value[] `{ time, value }`, in order of time
---@return any
function curve(t, ...) end

-- Random numbers and noise

---A random real number from `low` to `high`, or from 0 to 1. Each component of a vector is chosen separately.
---In a particle function each call has one value for that particle's whole life.
---@param low mizzle.Value
---@param high mizzle.Value
---@param name? string calls with the same name share one random value
---@return any
---@overload fun(name?: string): number
function random(low, high, name) end

---A pseudo-random number in 0..1 that depends only on `math.floor(n)`.
---@generic T: number|mizzle.Vec
---@param n T
---@return T
function hash(n) end

---Smooth noise in -1..1.
---@param at number|mizzle.Vec
---@return number
function noise(at) end

---Curl noise: a smooth, swirling vector about 1 long. It has no divergence, so particles carried by it never bunch up.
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

---Rounds to the nearest whole number. Halves are rounded away from zero.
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

---Does nothing. Random numbers depend on the instance's seed.
---@param seed? number
function math.randomseed(seed) end
