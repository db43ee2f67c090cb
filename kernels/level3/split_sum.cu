// The second half of a product whose k was split among blocks. A team of threads adds up each element of c.
#include "device/team.cuh"
#include "level3/epilogue.cuh"

namespace cx {

template <typename Result>
CX_KERNEL(4)
split_sum_kernel(const cx_split_sum_params params) {
    using Sum = Compute<Result>;
    constexpr unsigned batch = 8;
    const unsigned thread = block_index() * CX_THREADS + thread_index(), output = thread >> params.team_log2;
    const unsigned team = 1U << params.team_log2, member = thread & (team - 1), size = params.item_elements.value;
    const Division item = divide(output, params.item_elements), column = divide(item.remainder, params.rows);
    const Sum *partials = static_cast<const Sum *>(params.partials);
    const unsigned first = item.quotient * params.splits * size + item.remainder;
    wait_for_predecessor();
    admit_successor();
    const Epilogue<Result> epilogue(params.epilogue);

    const bool is_wanted = output < params.outputs && !is_outside(params.epilogue, column.remainder, column.remainder,
                                                                  column.quotient, column.quotient);
    Sum sum{};
    CX_ROLLED
    for (unsigned split = member; is_wanted && split < params.splits; split += batch * team) {
        Sum parts[batch] = {};
        CX_UNROLL
        for (unsigned e = 0; e < batch; e++) {
            if (split + e * team < params.splits)
                parts[e] = load_element(partials + (first + (split + e * team) * size));
        }
        CX_UNROLL
        for (const Sum &part : parts)
            sum = sum + part;
    }
    sum = warp_team_sum(sum, params.team_log2);
    if (is_wanted && member == 0)
        epilogue.write_element({item.quotient, column.remainder, column.quotient}, sum);
}

} // namespace cx

const void *cx_split_sum_kernel(cx_arithmetic arithmetic, int, int) {
    return cx::select_types(arithmetic, [](auto kind) {
        return cx::kernel_entry<cx::split_sum_kernel<typename decltype(kind)::Result>>();
    });
}
