mod generate;
mod tiers;
