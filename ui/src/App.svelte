<main><h1>UMC Vault</h1></main>
