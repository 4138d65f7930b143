mod linking;
mod vintage;

fn main() -> std::io::Result<()> {
    vintage::find_roots();
    linking::link_statically_if_possible()
}
