mod generate;
mod hot;
mod tiers;
