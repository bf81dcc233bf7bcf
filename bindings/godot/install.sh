# shellcheck shell=bash
# Installs Godot and the GDScript linters under $toolchains. Source it after bindings/tools.sh.

godot_home=${toolchains:?}/godot
godot_libraries=$godot_home/root/usr/lib/x86_64-linux-gnu
godot_loader=$godot_libraries/ld-linux-x86-64.so.2

# Only Debian's unstable release has Godot 4. Its packages are unpacked aside, with their own C library, so that the
# machine stays as it is.
install_godot() {
    [[ ! -e $godot_home/installed ]] || return 0
    mkdir -p "$godot_home"/{lists,cache/archives}/partial "$godot_home"/{parts,root}
    touch "$godot_home/status"

    local mirror
    # shellcheck disable=SC2016 # apt expands $(REPO_URI).
    mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' | grep -v security | sed -n 1p)
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror sid main" >"$godot_home/sources.list"
    local apt=(apt-get -qq
        -o "Dir::Etc::SourceList=$godot_home/sources.list" -o "Dir::Etc::SourceParts=$godot_home/parts"
        -o "Dir::State::Lists=$godot_home/lists" -o "Dir::State::status=$godot_home/status"
        -o "Dir::Cache=$godot_home/cache")
    "${apt[@]}" update
    "${apt[@]}" install -y --download-only --no-install-recommends godot godot-template-release

    local package
    for package in "$godot_home"/cache/archives/*.deb; do
        dpkg -x "$package" "$godot_home/root"
    done
    touch "$godot_home/installed"
}

install_gdtoolkit() {
    [[ ! -x $toolchains/gdtoolkit/bin/gdlint ]] || return 0
    python3 -m venv "$toolchains/gdtoolkit"
    "$toolchains/gdtoolkit/bin/pip" install -q gdtoolkit==4.5.0
}

# Runs a program of Debian's unstable release with that release's libraries. Its arguments are the dynamic loader, the
# program, and the program's own.
run_with_loader() {
    HOME=${work:?}/home GODOT_SILENCE_ROOT_WARNING=1 timeout 300 \
        "$1" --library-path "$godot_libraries:$godot_libraries/pulseaudio" "${@:2}"
}

godot() { run_with_loader "$godot_loader" "$godot_home/root/usr/bin/godot" "$@"; }
