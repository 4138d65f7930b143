// The drives: two CompactFlash cards and four IDE disks, read and written by DMA, and one in RAM.
#include "../memory/memory.h"

#define PORT(drive) ((drive) < 2 ? (drive) : (drive) / 2 + 1)
#define IS_SLAVE(drive) ((drive) >= 2 && (drive) % 2 != 0)
#define REGISTERS(drive) ((volatile uchar *)(0xFFFFEF00 + 0x10 * PORT(drive)))

enum { SECTOR_COUNT = 2, LBA_LOW, LBA_MIDDLE, LBA_HIGH, SELECT, STATUS, COMMAND = STATUS };
enum { READ = 0x20, WRITE = 0x30, IDENTIFY = 0xEC };
enum { FAILED = 0x01, WANTS_DATA = 0x08, BUSY = 0x80 };

#define SELECT_MASTER 0xE0
#define SELECT_SLAVE 0xF0
#define LARGEST_DRIVE 0x0FFFFFFFU
#define PATIENCE 1000000 // looks at the status

#define DMA_ADDRESS DEVICE_WORD(0xFFFFEF40)
#define DMA_WORDS DEVICE_WORD(0xFFFFEF44)
#define DMA_CONTROL DEVICE_WORD(0xFFFFEF48)

enum { DMA_RUN = 0x01, DMA_TO_DRIVE = 0x02, DMA_INTERRUPT = 0x10, DMA_FAILED = 0x80 };
#define DMA_PORT_SHIFT 2

#define RAM_DISK_PAGES 64
#define PAGE_SECTORS (PAGE_SIZE / SECTOR_SIZE)

static uint sizes[ATA_DRIVES + 1]; // 0 until the drive is first used
static uchar *ram_disk[RAM_DISK_PAGES];

// Reading the status also withdraws the drive's interrupt.
static uint settled_status(volatile uchar *registers)
{
	uint status = registers[STATUS];

	for (uint tries = 0; status & BUSY; status = registers[STATUS])
		if (++tries == PATIENCE)
			return FAILED;
	return status;
}

static int run_command(int drive, int command, uint sector, uint count, void *data)
{
	volatile uchar *registers = REGISTERS(drive);
	uint outcome;

	registers[SELECT] = (IS_SLAVE(drive) ? SELECT_SLAVE : SELECT_MASTER) | sector >> 24;
	registers[SECTOR_COUNT] = count;
	registers[LBA_LOW] = sector;
	registers[LBA_MIDDLE] = sector >> 8;
	registers[LBA_HIGH] = sector >> 16;
	registers[COMMAND] = command;
	if ((settled_status(registers) & (FAILED | WANTS_DATA)) != WANTS_DATA)
		return -EIO;
	DMA_ADDRESS = (uint)data;
	DMA_WORDS = count * SECTOR_SIZE / 4;
	enable_lines(DISK_LINE);
	DMA_CONTROL = DMA_RUN | DMA_INTERRUPT | PORT(drive) << DMA_PORT_SHIFT | (command == WRITE ? DMA_TO_DRIVE : 0);
	do
		wait_for_lines();
	while ((outcome = DMA_CONTROL) & DMA_RUN);
	DMA_CONTROL = 0;
	enable_lines(USUAL_LINES);
	return settled_status(registers) & FAILED || outcome & DMA_FAILED ? -EIO : 0;
}

static int identify(int drive)
{
	static uint description[SECTOR_SIZE / 4];
	volatile uchar *registers = REGISTERS(drive);

	registers[SELECT] = IS_SLAVE(drive) ? SELECT_SLAVE : SELECT_MASTER;
	uint status = registers[STATUS];
	if (status == 0 || status == 0xFF)
		return -ENXIO;
	TRY(run_command(drive, IDENTIFY, 0, 1, description));
	sizes[drive] = MIN(description[30], LARGEST_DRIVE);
	return 0;
}

static int make_ram_disk(void)
{
	if (!has_room(RAM_DISK_PAGES, FOR_GROWTH))
		return -ENOMEM;
	for (int i = 0; i < RAM_DISK_PAGES; i++)
		ram_disk[i] = memset(take_page(), 0, PAGE_SIZE);
	sizes[RAM_DRIVE] = RAM_DISK_PAGES * PAGE_SECTORS;
	return 0;
}

int drive_size(int drive)
{
	if (sizes[drive] == 0)
		TRY(drive == RAM_DRIVE ? make_ram_disk() : identify(drive));
	return sizes[drive];
}

// The last block of a drive may be one sector short.
int transfer_block(int drive, uint sector, void *data, bool writing)
{
	if (sector >= sizes[drive])
		return -EIO;
	uint count = MIN(sizes[drive] - sector, BLOCK_SECTORS);
	if (drive != RAM_DRIVE)
		return run_command(drive, writing ? WRITE : READ, sector, count, data);

	uchar *stored = ram_disk[sector / PAGE_SECTORS] + sector % PAGE_SECTORS * SECTOR_SIZE;
	memcpy(writing ? stored : data, writing ? data : stored, BLOCK_SIZE);
	return 0;
}
