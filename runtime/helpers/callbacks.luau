local callbacks: { (...any) -> any } = {}
