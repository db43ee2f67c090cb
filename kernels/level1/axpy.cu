#include "level1/axpy.cuh"
#include "level1/reduce.cuh"
#include "level1/update.cuh"

namespace cx {

template <typename T>
struct Axpy {
    static constexpr bool reads_x = true, reads_y = true;
    Compute<T> alpha;

    CX_DEVICE explicit Axpy(const cx_update_params &params) : alpha(read_scalar<T>(params.alpha)) {}
    CX_DEVICE bool idle() const { return is_zero(alpha); }

    template <typename Load>
    CX_DEVICE Load operator()(Load x, Load y) const {
        return axpy_pack(alpha, x, y);
    }
};

// With incy = 0 every term goes into y[0], which makes axpy a reduction.
template <typename T>
struct AxpySum {
    using Sum = Compute<T>;
    static constexpr bool reads_y = false, writes_y = false;
    Sum alpha;

    CX_DEVICE explicit AxpySum(const cx_reduce_params &params) : alpha(read_scalar<T>(params.alpha)) {}
    CX_DEVICE bool idle() const { return is_zero(alpha); }

    template <typename Batch>
    CX_DEVICE Sum sum(const Batch &x, const Batch &y) const {
        Sum total{};
        each_value(x, y, [&](Sum value, Sum) { total = total + value; });
        return total;
    }
    CX_DEVICE void finish(const cx_reduce_params &params, Sum total) const {
        T *y = static_cast<T *>(params.result);
        *y = narrow<T>(multiply_add(alpha, total, widen(*y)));
    }
};

} // namespace cx

const void *cx_axpy_kernel(cudaDataType type, bool packed) {
    return cx::select_kernel(
        type, [=](auto element) { return cx::update_entry<decltype(element), cx::Axpy<decltype(element)>>(packed); });
}

const void *cx_axpy_sum_kernel(cudaDataType type, bool packed) {
    return cx::select_kernel(type, [=](auto element) {
        return cx::reduce_entry<decltype(element), cx::AxpySum<decltype(element)>>(packed);
    });
}
