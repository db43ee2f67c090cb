// Compiled for every GPU target, whichever the build has: no target may leave out a kernel that the host launches
// there.
#include "level3/tile.cuh"

namespace cx {

constexpr bool has_floats_as_doubles =
    is_launched<Plain<float>, double, false> && is_launched<Plain<Complex<float>>, double, false>;
constexpr bool has_tf32 = is_launched<Plain<float>, float, false>;

static_assert(CX_TARGET == 0 || has_floats_as_doubles == (CX_TARGET == 800 || CX_TARGET == 900));
static_assert(has_tf32 == (CX_TARGET != 750));
static_assert(is_launched<Plain<Half>, Half, true> == (CX_TARGET != 750));
static_assert(is_launched<Plain<float>, void, false> && is_launched<Plain<double>, double, false>);

} // namespace cx
