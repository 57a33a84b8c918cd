from skillkit.serialize import plain as plain
