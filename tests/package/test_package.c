/* Every way of getting cublasx into another project, each tried outside the checkout. None of this needs a GPU. */
#include <unistd.h>

#include "support/shell.h"

#define X_OUTPUT "CUBLAS_STATUS_NOT_INITIALIZED: nrm2: handle is NULL\n"
#define CUBLAS_OUTPUT "CUBLAS_STATUS_NOT_INITIALIZED, Lt answers\n"

#define CONSUME(options)                                                                                               \
    "cp -r $SOURCE/tests/package consumer && cmake -G Ninja -S consumer -B out " options                               \
    " > log 2>&1 && cmake --build out >> log 2>&1 || { cat log; exit 1; };"                                            \
    "export CUBLASX_BACKEND=native; out/with_shared && out/with_static && out/with_facades"

TEST(a_moved_installation_serves_find_package) {
    run("cmake --install $BUILD --prefix $PWD/first && mv first moved");
    assert_string_equal(run(CONSUME("-DCMAKE_PREFIX_PATH=$PWD/moved")), X_OUTPUT X_OUTPUT CUBLAS_OUTPUT);
    assert_string_equal(run("grep -r -l -I -e $BUILD -e $SOURCE moved; ls moved/lib | grep 'libcublas\\.'; true"), "");
    assert_has(run("moved/bin/cublasx run --backend native --report out/with_facades"), "3 calls served by cublasx");
    run("moved/bin/cublasx-bench --version");
}

TEST(the_archive_serves_pkg_config) {
    run("cpack --config $BUILD/CPackConfig.cmake -G TGZ -B . && mkdir root && tar xf cublasx-*.tar.gz -C root "
        "--strip-components=1");
    assert_string_equal(run("export PKG_CONFIG_PATH=$PWD/root/lib/pkgconfig CUBLASX_BACKEND=native "
                            "LD_LIBRARY_PATH=$PWD/root/lib/cublasx:$PWD/root/lib;"
                            "flags() { pkg-config --define-variable=cudaroot=$CUDA/.. --cflags --libs $1; };"
                            "cc $SOURCE/tests/package/x_api.c $(flags cublasx) && ./a.out &&"
                            "cc $SOURCE/tests/package/cublas_api.c $(flags cublasx-compat) && ./a.out"),
                        X_OUTPUT CUBLAS_OUTPUT);
}

TEST(the_debian_package_holds_a_working_installation) {
    assert_has(run("cpack --config $BUILD/CPackConfig.cmake -G DEB -B . && dpkg-deb -x cublasx_*.deb root && dpkg-deb "
                   "-I cublasx_*.deb"),
               "Package: cublasx\n");
    assert_string_equal(run(CONSUME("-DCMAKE_PREFIX_PATH=$PWD/root/usr")), X_OUTPUT X_OUTPUT CUBLAS_OUTPUT);
}

#define COPY_SOURCE                                                                                                    \
    "mkdir repo; git -C $SOURCE ls-files -c -o --exclude-standard | tar c -C $SOURCE --ignore-failed-read -T - | tar " \
    "x -C repo;"

TEST(fetch_content_takes_it_from_a_git_url) {
    run(COPY_SOURCE
        "cd repo; git init -q -b main && git add . && git -c user.name=test -c user.email= commit -q -m test");
    assert_string_equal(run(CONSUME("-DGIT_URL=file://$PWD/repo -DCMAKE_CUDA_ARCHITECTURES=75-real")),
                        X_OUTPUT X_OUTPUT CUBLAS_OUTPUT);
    assert_string_equal(run("grep -o 'code=.sm_[0-9a]*' out/build.ninja | sort -u"), "code=[sm_75\n");
}

TEST(add_subdirectory_takes_it_from_a_folder) {
    assert_string_equal(run(CONSUME("-DFOLDER=$SOURCE -DUSE_CUBLAS=OFF -DCMAKE_CUDA_ARCHITECTURES=120-virtual")),
                        X_OUTPUT X_OUTPUT CUBLAS_OUTPUT);
}

TEST(a_setuid_program_ignores_the_settings) {
    if (geteuid() != 0 || *run("findmnt -n -o OPTIONS -T . | grep nosuid; true"))
        skip();
    run("cc -I$SOURCE/include -I$CUDA $SOURCE/tests/package/x_api.c $BUILD/lib/libcublasx.so -Wl,-rpath,$PWD && cp "
        "$BUILD/lib/libcublasx.so . && chmod a+rx .");
    assert_has(run("CUBLASX_LIBRARY=/missing ./a.out"), "CUBLASX_LIBRARY is /missing");
    assert_string_equal(run("chown nobody a.out && chmod u+s a.out && CUBLASX_LIBRARY=/missing ./a.out"), X_OUTPUT);
}

int main() {
    const struct CMUnitTest tests[] = {
        IN_SANDBOX(a_moved_installation_serves_find_package),        IN_SANDBOX(the_archive_serves_pkg_config),
        IN_SANDBOX(the_debian_package_holds_a_working_installation), IN_SANDBOX(fetch_content_takes_it_from_a_git_url),
        IN_SANDBOX(add_subdirectory_takes_it_from_a_folder),         IN_SANDBOX(a_setuid_program_ignores_the_settings),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
