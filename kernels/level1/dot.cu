#include "level1/axpy.cuh"
#include "level1/reduce.cuh"

namespace cx {

template <typename T>
struct Dot {
    using Sum = Compute<T>;
    static constexpr bool reads_y = true, writes_y = false;
    bool conjugate;

    CX_DEVICE explicit Dot(const cx_reduce_params &params) : conjugate(params.conjugate) {}
    CX_DEVICE bool idle() const { return false; }

    template <typename Batch>
    CX_DEVICE Sum sum(const Batch &x, const Batch &y) const {
        Sum total{};
        each_value(x, y, [&](Sum a, Sum b) { total = multiply_add(conjugate_if(conjugate, a), b, total); });
        return total;
    }
    CX_DEVICE void finish(const cx_reduce_params &params, Sum total) const {
        write_result<T>(params.result, params.result_type, total);
    }
};

} // namespace cx

const void *cx_dot_kernel(cudaDataType type, bool packed) {
    return cx::select_kernel(
        type, [=](auto element) { return cx::reduce_entry<decltype(element), cx::Dot<decltype(element)>>(packed); });
}

const void *cx_axpy_dot_kernel(cudaDataType type, bool packed) {
    return cx::select_kernel(type, [=](auto element) {
        using T = decltype(element);
        return cx::reduce_entry<T, cx::AxpyThen<T, cx::Dot<T>>>(packed);
    });
}
