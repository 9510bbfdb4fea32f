sharing = { createGlobalCallback: createGlobalCallback };
